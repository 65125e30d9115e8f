;;; life-ls-buffer-tests.el --- A game in the buffer itself, and the text that it gives back  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Here the picture covers the user's text, so each way out has a test.

;;; Code:

(require 'life-ls-text-tests)

(life-ls-deftest life-ls-plays-in-the-buffer-when-called-from-lisp
  (let ((buffer (life-ls-testing-visit "a.txt" "abc\n")))
    (life-ls 1)
    (should (eq (window-buffer) buffer))
    (should (string-prefix-p "***\n" (buffer-string)))))

(life-ls-deftest-in-buffer life-ls-overwrites-only-in-the-picture
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "n n n")
  (should overwrite-mode)
  (should (equal (buffer-string) life-ls-text-tests--across))
  (life-ls-testing-type "M-< x")
  (should-not overwrite-mode)
  (life-ls-testing-type "M-x life-ls RET q q y")
  (should (equal (buffer-string) (concat "x" life-ls-text-tests--text))))

(life-ls-deftest-in-buffer life-ls-gives-a-copy-where-a-picture-would-do-harm
  (life-ls-testing-need-packages)
  (mapc #'require '(undo-tree ws-butler))
  (pcase-dolist (`(,why . ,setup)
                 '(("undo-tree" undo-tree-mode 1) ("ws-butler" ws-butler-mode 1)
                   ("auto-revert" auto-revert-mode 1) ("desktop" setq-local desktop-save-mode t)
                   ("capture" org-mode) ("shares its text" make-indirect-buffer (current-buffer) "clone")
                   ("into its file" progn (org-mode) (goto-char 20) (org-edit-special))))
    (life-ls-testing-visit (concat why ".txt") "#+begin_src text\nabc\n#+end_src\n")
    (eval setup t)
    (let ((buffer (current-buffer))
          (tick (buffer-chars-modified-tick)))
      (life-ls-testing-start)
      (should (string-match-p (concat "on a copy, because .*" why) (life-ls-testing-last-message)))
      (life-ls-testing-type "y q")
      (should (eq (current-buffer) buffer))
      (should (= tick (buffer-chars-modified-tick))))))

(life-ls-deftest-in-buffer life-ls-keeps-edits-beside-a-rectangle
  (life-ls-testing-visit "a.txt" "1|   |x\n2|abc|y\n3|   |z\n")
  (life-ls-testing-type "C-f C-f C-x SPC C-n C-n C-f C-f C-f M-x life-ls RET y")
  (should (equal (buffer-string) "1| * |x\n2| * |y\n3| * |z\n"))
  (life-ls-testing-type "n M-< C-n C-e ! M-x life-ls RET y")
  (should (equal (buffer-string) "1|   |x\n2|***|y!\n3|   |z\n"))
  (kill-process life-ls--process)
  (life-ls-eventually (not life-ls--on))
  (should (equal (buffer-string) "1|   |x\n2|abc|y!\n3|   |z\n")))

(life-ls-deftest-in-buffer life-ls-keeps-reordering-for-right-to-left-text
  (pcase-dolist (`(,file ,above ,reordering) '(("a.txt" "héllo" nil) ("b.txt" "שלום" t)))
    (life-ls-testing-visit file (concat above "\nabc\n"))
    (life-ls-testing-start 2 2)
    (should (eq bidi-display-reordering reordering))
    (life-ls-testing-type "q")
    (should bidi-display-reordering)))

(life-ls-deftest-in-buffer life-ls-plays-on-a-copy-of-a-read-only-buffer
  (let ((buffer (life-ls-testing-visit "a.txt" life-ls-text-tests--text)))
    (read-only-mode)
    (life-ls-testing-start 2 4)
    (life-ls-testing-type "y")
    (should (equal (buffer-string) life-ls-text-tests--upright))
    (with-current-buffer buffer (should (equal (buffer-string) life-ls-text-tests--text)))
    (life-ls-testing-type "q")
    (should (eq (current-buffer) buffer))
    (should-not (get-buffer "*life: a.txt*"))))

;;;; Giving back

(life-ls-deftest-in-buffer life-ls-leaves-the-buffer-as-it-was
  (life-ls-testing-visit "a.c" life-ls-text-tests--text)
  (life-ls-testing-type "M-> x")
  (put-text-property 9 11 'note "kept")
  (narrow-to-region 8 13)
  (let* ((marker (copy-marker 10))
         (fold (make-overlay 9 11))
         (state (lambda ()
                  (list (life-ls--whole-text) (get-text-property 10 'note) (point) (mark)
                        (point-min) (point-max) (marker-position marker)
                        (overlay-start fold) (overlay-end fold) (length (overlays-in 1 30))
                        (buffer-modified-p) overwrite-mode buffer-read-only truncate-lines cursor-type
                        flymake-mode flymake-diagnostic-functions before-change-functions
                        after-change-functions before-save-hook kill-buffer-hook
                        write-region-annotate-functions buffer-undo-list))))
    (overlay-put fold 'invisible t)
    (overlay-put fold 'evaporate t)
    (push-mark 9 t t)
    (goto-char 11)
    (undo-boundary)
    (let ((before (funcall state)))
      (life-ls)
      (life-ls-step 3)
      (life-ls-pause)
      (life-ls)
      (life-ls-restore)
      (should (equal (funcall state) before)))))

(life-ls-deftest-in-buffer life-ls-keeps-edits-outside-the-window
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "y n M-< C-e ! RET new M-> end M-x life-ls RET y q")
  (should (equal (buffer-string) "above!\nnew\n\n abc\n\nbelow\nend"))
  (should (buffer-modified-p))
  (life-ls-testing-type "C-/")
  (should (equal (buffer-string) life-ls-text-tests--text))
  (should-not (buffer-modified-p)))

(life-ls-deftest-in-buffer life-ls-keeps-edits-made-without-hooks
  (life-ls-text-tests--blinker)
  (with-silent-modifications (goto-char 1) (insert "new\n"))
  (life-ls-testing-type "y")
  (should (equal (buffer-string) (concat "new\n" life-ls-text-tests--upright)))
  (life-ls-testing-type "q")
  (should (equal (buffer-string) (concat "new\n" life-ls-text-tests--text))))

(life-ls-deftest-in-buffer life-ls-undoes-a-kept-picture-after-5000-generations
  (life-ls-text-tests--blinker)
  ;; With these limits, a few frames in the undo list would push the text out.
  (setq-local undo-limit 500 undo-strong-limit 1000)
  (dotimes (_ 201) (life-ls-step 25) (undo-boundary))
  (life-ls-testing-type "K")
  (should (equal (buffer-string) life-ls-text-tests--upright))
  (should (buffer-modified-p))
  (garbage-collect)
  (life-ls-testing-type "C-/")
  (should (equal (buffer-string) life-ls-text-tests--text))
  (should-not (buffer-modified-p)))

(life-ls-deftest-in-buffer life-ls-gives-back-the-same-bytes
  (pcase-dolist (`(,name ,bytes ,picture)
                 `(("tabs" "\ta\n" "        *\n")
                   ("wide" "é 日本 😀 x\n" "* **** ** *\n")
                   ("crlf" "ab\r\nc\r\n" "**\n*\n")
                   ("mixed" "ab\r\nc\nd\r\n" "**\r\n*\n*\r\n")
                   ("return" "a\rb\nc\n" "***\n*\n")
                   ("binary" "a\0\377\n" "***\n")
                   ("latin" "caf\351\n" "****\n")
                   ("unended" "ab\nc" "**\n*")))
    (ert-info (name)
      (life-ls-testing-visit name bytes)
      (let ((before (life-ls-testing-bytes name)))
        (life-ls-testing-start)
        (should (equal (buffer-string) picture))
        (life-ls-testing-type "y n M-< * M-x life-ls RET y")
        (save-buffer)
        (should (equal (life-ls-testing-bytes name) before))
        (life-ls-testing-type "q")
        (write-region nil nil "after")
        (should (equal (life-ls-testing-bytes "after") before))))))

(life-ls-deftest-in-buffer life-ls-keeps-text-that-was-put-in-place-of-everything
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "y n")
  (erase-buffer)
  (insert "quite\nanother\ntext\n")
  (life-ls-restore)
  (should (equal (buffer-string) "quite\nanother\ntext\n"))
  (life-ls-testing-type "C-/")
  (should (equal (buffer-string) life-ls-text-tests--text)))

(life-ls-deftest-in-buffer life-ls-undoes-other-text-to-the-original
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "y n")
  (with-silent-modifications
    (erase-buffer)
    (insert "quite\nanother\ntext\nin\nits\nplace\n"))
  (life-ls)
  (should-not life-ls--on)
  (should (equal (buffer-string) "quite\nanother\ntext\nin\nits\nplace\n"))
  (life-ls-testing-type "C-/")
  (should (equal (buffer-string) life-ls-text-tests--text)))

;;;; Saving, reverting and killing

(defun life-ls-buffer-tests--unsaved (&optional file)
  "Start on a blinker in FILE, with an unsaved edit, and return the text."
  (life-ls-testing-visit (or file "a.txt") life-ls-text-tests--text)
  (life-ls-testing-type "M-> more RET")
  (prog1 (buffer-string)
    (life-ls-testing-start 2 4)
    (life-ls-testing-type "y")))

(life-ls-deftest-in-buffer life-ls-saves-the-text-and-not-the-picture
  (let ((text (life-ls-buffer-tests--unsaved))
        (picture (buffer-string)))
    (life-ls-testing-type "C-x C-s")
    (should (equal (life-ls-testing-bytes "a.txt") text))
    (should (equal (buffer-string) picture))
    (life-ls-testing-type "y q")
    (should (equal (buffer-string) text))
    (should-not (buffer-modified-p))))

(life-ls-deftest-in-buffer life-ls-auto-saves-and-writes-the-text
  (let ((text (life-ls-buffer-tests--unsaved)))
    (auto-save-mode 1)
    (life-ls-step)
    (do-auto-save t t)
    (should (equal (life-ls-testing-bytes buffer-auto-save-file-name) text))
    (write-region (point-min) (point-max) "copy")
    (should (equal (life-ls-testing-bytes "copy") text))
    (write-file "b.txt")
    (should (equal (life-ls-testing-bytes "b.txt") text))))

(life-ls-deftest-in-buffer life-ls-lets-a-formatter-see-the-text
  (life-ls-buffer-tests--unsaved)
  (add-hook 'before-save-hook (lambda () (upcase-region (point-min) (point-max))) nil t)
  (save-buffer)
  (should (equal (life-ls-testing-bytes "a.txt") "ABOVE\n\n ABC\n\nBELOW\nMORE\n"))
  (should (equal (buffer-string) "ABOVE\n\n ABC\n\nBELOW\nMORE\n"))
  (should-not (or life-ls--on buffer-read-only (buffer-modified-p))))

(life-ls-deftest-in-buffer life-ls-goes-on-after-a-save-that-fails
  (let ((text (life-ls-buffer-tests--unsaved)))
    (add-hook 'write-contents-functions (lambda () (error "Disk full")) nil t)
    (should-error (save-buffer))
    (life-ls-testing-type "y")
    (should (equal (buffer-string) (concat life-ls-text-tests--across "more\n")))
    (life-ls-testing-type "q")
    (should (equal (buffer-string) text))
    (should (buffer-modified-p))))

(life-ls-deftest-in-buffer life-ls-ends-on-a-revert
  (life-ls-text-tests--blinker)
  (life-ls-testing-write "a.txt" "checked out\n")
  (revert-buffer t t t)
  (should (equal (buffer-string) "checked out\n"))
  (life-ls-eventually (not (or life-ls--on buffer-read-only))))

(life-ls-deftest-in-buffer life-ls-ends-on-a-change-of-mode
  (life-ls-text-tests--blinker)
  (c-mode)
  (should (equal (buffer-string) life-ls-text-tests--text))
  (should-not (or life-ls--on buffer-read-only life-ls--games)))

(life-ls-deftest-in-buffer life-ls-ends-when-the-buffer-is-killed
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "p")
  (kill-buffer)
  (should (equal (life-ls-testing-bytes "~/a.txt") life-ls-text-tests--text))
  (should-not (or life-ls--games (life-ls-testing-open-p)))
  (life-ls-eventually (not (life-ls-testing-journal))))

(life-ls-deftest-in-buffer life-ls-is-not-ended-by-a-clone
  (life-ls-text-tests--blinker)
  (kill-buffer (clone-indirect-buffer nil nil))
  (life-ls-testing-type "y")
  (should (equal (buffer-string) life-ls-text-tests--upright)))

(life-ls-deftest-in-buffer life-ls-keeps-secrets-out-of-the-journal
  (life-ls-text-tests--blinker "secret.age")
  (should-not (life-ls-testing-journal))
  (life-ls-text-tests--blinker "plain.txt")
  (should (length= (life-ls-testing-journal) 1)))

;;;; Beside other packages

(defun life-ls-buffer-tests--diagnostics ()
  "Return the sorted texts of this buffer's diagnostics."
  (sort (mapcar #'flymake-diagnostic-text (flymake-diagnostics)) #'string<))

(life-ls-deftest-in-buffer life-ls-reports-through-flymake
  (life-ls-testing-visit "a.txt" life-ls-text-tests--text)
  (add-hook 'flymake-diagnostic-functions
            (lambda (report &rest _)
              (funcall report (list (flymake-make-diagnostic (current-buffer) 1 2 :error "mine"))))
            nil t)
  (life-ls-testing-start 2 4)
  (life-ls-testing-type "y y")
  (should (equal (life-ls-buffer-tests--diagnostics)
                 '("Generation 2: population 3, births 2, deaths 2")))
  (life-ls-testing-type "q")
  (flymake-mode)
  (life-ls-testing-start 2 4)
  (should (length= (life-ls-buffer-tests--diagnostics) 2))
  (life-ls-testing-type "q")
  (should flymake-mode)
  (should (equal (life-ls-buffer-tests--diagnostics) '("mine"))))

(life-ls-deftest-in-buffer life-ls-keeps-change-hooks-in-step
  (life-ls-testing-visit "a.txt" life-ls-text-tests--text)
  (let ((mirror (buffer-string)) (agreed t))
    (add-hook 'before-change-functions
              (lambda (&rest _) (setq agreed (and agreed (equal mirror (buffer-string))))) nil t)
    (add-hook 'after-change-functions
              (lambda (beg end length)
                (setq mirror (concat (substring mirror 0 (1- beg)) (buffer-substring beg end)
                                     (substring mirror (+ beg length -1)))))
              nil t)
    (life-ls-testing-start 2 4)
    (dolist (keys '("y n" "M-< C-n * M-> x" "M-x life-ls RET y C-x C-s n" "M-x life-ls RET y K"))
      (life-ls-testing-type keys)
      (should (equal mirror (buffer-string))))
    (should agreed)))

(provide 'life-ls-buffer-tests)
;;; life-ls-buffer-tests.el ends here
