;;; life-ls-copy-tests.el --- The default game, on a copy of the screen  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; These, and those of life-ls-text-tests.el, also run in a realistic
;; configuration.  So they move point from Lisp, and not by keys.

;;; Code:

(require 'life-ls-text-tests)

(defun life-ls-copy-tests--undo ()
  "Undo once, in the way of this configuration."
  (life-ls-testing-type (if (bound-and-true-p evil-mode) "u" "C-/")))

(defmacro life-ls-copy-tests--asking (answer &rest body)
  "Run BODY, give ANSWER to its question, and return that question."
  (declare (indent 1))
  `(let (question)
     (cl-letf (((symbol-function 'yes-or-no-p) (lambda (text) (setq question text) ,answer)))
       (ignore-error user-error ,@body))
     question))

(life-ls-deftest life-ls-copy-leaves-the-buffer-untouched
  (let* ((buffer (life-ls-testing-visit "a.c" (string-join (make-list 200 "int a;") "\n")))
         (state (lambda () (list (current-buffer) (buffer-chars-modified-tick) (buffer-modified-p)
                                 (point) (window-start) (window-hscroll) buffer-undo-list
                                 buffer-read-only overwrite-mode flymake-mode))))
    (goto-char 710)
    (set-window-start nil 701)
    (set-window-hscroll nil 2)
    (let ((before (funcall state)))
      (call-interactively #'life-ls)
      (should-not (eq (window-buffer) buffer))
      (should (equal (list (count-lines (window-start) (point)) (current-column) (window-hscroll))
                     '(2 2 2)))
      (should (equal (buffer-substring (- (window-start) 7) (+ (window-start) 7)) "int a;\n*** **\n"))
      (life-ls-step 3)
      (life-ls-pause)
      (life-ls-restore)
      (should (equal (funcall state) before))
      (should-not (get-buffer "*life: a.c*"))
      (should-not (file-exists-p (life-ls--state-folder))))))

(life-ls-deftest life-ls-copy-has-the-colours-of-its-buffer
  (life-ls-testing-visit "a.txt" "1 abc 2\n")
  (with-silent-modifications (put-text-property 1 8 'face 'success))
  (life-ls--play-on-copy 3 6 [2 5] nil)
  (life-ls-step)
  (should (equal (buffer-string) "1  *  2\n"))
  (should (equal (mapcar (lambda (at) (get-text-property at 'face)) '(1 4 7))
                 '(success life-ls-cell success))))

(life-ls-deftest life-ls-copy-plays-the-rows-of-a-wrapped-line
  (life-ls-testing-visit "a.txt" (concat (make-string 100 ?x) "\nend\n"))
  (setq display-line-numbers nil)
  (life-ls-testing-start 1 1)
  (should (equal (buffer-string) (concat (make-string 79 ?*) "\n" (make-string 21 ?*) "\nend\n"))))

(life-ls-deftest life-ls-copy-leaves-out-what-is-hidden
  (let ((text "* A\nfolded\n* B\n[[https://example.org][link]] x\n"))
    (life-ls-testing-visit "a.org" text)
    (font-lock-ensure)
    (life-ls-testing-type "M-x outline-hide-subtree RET")
    (life-ls-testing-start)
    (should (equal (buffer-string) "* ****\n* *\n**** *\n"))
    (should (string-match-p "folded" (life-ls-copy-tests--asking nil (life-ls-keep))))
    (life-ls-testing-type "q")
    (should (equal (buffer-string) text))))

(life-ls-deftest life-ls-copy-is-edited-only-in-the-picture
  (life-ls-testing-visit "a.txt" "1|abc|x\n2|   |y\nz\n")
  (pcase-dolist (`(,beg ,end ,columns . ,open)
                 '((9 17 nil 9 10 11 12 13 14 15 16) (3 14 [2 5] 3 4 5 6 11 12 13 14)))
    (life-ls--play-on-copy beg end columns nil)
    (life-ls-pause)
    (should (memq (point) open))
    (should (equal (get-char-property (point) 'face) 'life-ls-paused))
    (should (equal (cl-loop for at from 1 to (point-max)
                            when (ignore-error text-read-only
                                   (goto-char at) (insert "*") (delete-char -1) t)
                            collect at)
                   open))
    (should-error (delete-region 1 (point-max)) :type 'text-read-only)
    (life-ls-restore)))

(life-ls-deftest life-ls-copy-is-kept-with-point-in-its-place
  (life-ls-testing-visit "a.txt" "one\ntwo\nthree\nfour\n")
  (goto-char 12)
  (call-interactively #'life-ls)
  (life-ls-keep)
  (should (string-prefix-p "***\n***\n*****\n" (buffer-string)))
  (should (equal (list (buffer-name) (line-number-at-pos) (current-column)) '("a.txt" 3 3))))

(life-ls-deftest life-ls-copy-is-kept-as-one-step-of-undo
  (let ((buffer (life-ls-testing-visit "a.txt" life-ls-text-tests--text)))
    (life-ls-testing-start 2 4)
    (life-ls-testing-type "y y y K K y")
    (should (eq (current-buffer) buffer))
    (should (equal (buffer-string) life-ls-text-tests--upright))
    (life-ls-copy-tests--undo)
    (should (equal (buffer-string) life-ls-text-tests--text))
    (erase-buffer)
    (life-ls-recover)
    (should (equal (buffer-string) life-ls-text-tests--text))))

(life-ls-deftest life-ls-copy-keeps-the-bytes-beside-a-rectangle
  (life-ls-testing-visit "a.txt" "é|   |\r.\n2|abc|\ty\n3|   |z")
  (life-ls--play-on-copy 3 (- (point-max) 2) [2 5] nil)
  (life-ls-step)
  (life-ls-keep)
  (should (equal (buffer-string) "é| * |\r.\n2| * |\ty\n3| * |z")))

(life-ls-deftest life-ls-copy-keeps-a-rectangle-and-no-breaks-or-prefixes
  (let ((long (make-string 90 ?x)) (after "\n2|abc|y\n"))
    (pcase-dolist (`(,name ,text ,setup ,kept)
                   `(("wrapped" ,(concat "1|abc|" long after) nil
                      ,(concat "1|***|" (make-string 75 ?x) "***" (make-string 12 ?x) "\n2|***|y\n"))
                     ("prefix" ,(concat "1|abc|x" after) (setq line-prefix "> ") "1|***|x\n2|***|y\n")
                     ("property" ,(concat "1|abc|x" after) (put-text-property 1 17 'line-prefix "  ")
                      "1|***|x\n2|***|y\n")))
      (life-ls-testing-visit name text)
      (setq display-line-numbers nil)
      (eval setup t)
      (life-ls--play-on-copy 3 (- (point-max) 3) [2 5] nil)
      (life-ls-keep)
      (should (equal (cons (buffer-name) (buffer-substring-no-properties 1 (point-max)))
                     (cons name kept))))))

(life-ls-deftest life-ls-copy-keeps-words-apart-where-a-rectangle-ends-a-row
  (life-ls-testing-visit "a.txt" "a bc d  wrapped\n")
  ;; A batch Emacs does not wrap at words, so these are the rows.
  (setq life-ls--rows-function (lambda (&rest _) '(1 6 9 17)))
  (life-ls--play-on-copy 3 14 [2 5] nil)
  (life-ls-erase)
  (life-ls--run life-ls--game "life.setCell" :x 2 :y 1)
  (life-ls-keep)
  (should (equal (buffer-string) "a    d   * wr   ed\n")))

(life-ls-deftest life-ls-copy-is-where-a-second-start-goes
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "y n")
  (let ((copy (current-buffer)))
    (switch-to-buffer "a.txt")
    (life-ls-testing-start 1 1)
    (should (eq (window-buffer) copy))
    (life-ls-testing-type "y")
    (should (equal (list (length life-ls--games) (life-ls--status :generation)) '(1 2)))
    (life-ls-testing-type "q")
    (should (equal (list (buffer-name) (line-number-at-pos) mark-active) '("a.txt" 2 nil)))))

(life-ls-deftest life-ls-copy-asks-before-keeping-in-a-changed-buffer
  (life-ls-text-tests--blinker)
  (with-current-buffer "a.txt" (goto-char 1) (insert "new\n"))
  (should (string-match-p "has changed" (life-ls-copy-tests--asking nil (life-ls-keep))))
  (should life-ls--on)
  (life-ls-copy-tests--asking t (life-ls-keep))
  (should (equal (buffer-string) (concat "new\n" life-ls-text-tests--across))))

(life-ls-deftest life-ls-copy-is-not-kept-without-its-journal
  (life-ls-testing-write "state" "")
  (life-ls-text-tests--blinker)
  (should-error (life-ls-keep) :type 'user-error)
  (with-current-buffer "a.txt"
    (should (equal (buffer-string) life-ls-text-tests--text))
    (setq-local life-ls-journal nil))
  (life-ls-keep)
  (should (equal (cons (buffer-name) (buffer-string)) (cons "a.txt" life-ls-text-tests--across))))

(life-ls-deftest life-ls-copy-is-kept-by-itself-if-its-buffer-is-gone
  (life-ls-text-tests--blinker)
  (kill-buffer "a.txt")
  (life-ls-testing-type "n M-x life-ls-keep RET")
  (insert "x")
  (should (equal (string-replace "x" "" (buffer-string)) life-ls-text-tests--across))
  (should-not (or life-ls--on life-ls--games)))

(life-ls-deftest life-ls-copy-saves-its-buffer
  (life-ls-testing-visit "a.txt" "abc\n")
  (insert "x")
  (life-ls-testing-start)
  (life-ls-testing-type "y C-x C-s")
  (should (equal (life-ls-testing-bytes "a.txt") "xabc\n")))

(life-ls-deftest life-ls-copy-outlives-its-daemon
  (life-ls-text-tests--blinker)
  (kill-process life-ls--process)
  (life-ls-eventually (not life-ls--game))
  (should-error (life-ls-testing-type "y") :type 'user-error)
  (life-ls-testing-type "q q y")
  (should (equal (cons (buffer-name) (buffer-string)) (cons "a.txt" life-ls-text-tests--text))))

(life-ls-deftest life-ls-copy-goes-to-its-prompt-if-the-daemon-dies-in-a-pause
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "n")
  (kill-process life-ls--process)
  (life-ls-eventually (not life-ls--game))
  (should life-ls--prompting)
  (call-interactively #'life-ls)
  (should (string-prefix-p "This game is over" (life-ls-testing-last-message)))
  (life-ls-testing-type "q")
  (should (equal (cons (buffer-name) (buffer-string)) (cons "a.txt" life-ls-text-tests--text))))

(life-ls-deftest life-ls-copy-says-that-its-buffer-was-killed
  (life-ls-text-tests--blinker)
  (kill-buffer "a.txt")
  (should-error (life-ls-testing-type "C-x C-s") :type 'user-error)
  (life-ls-testing-type "q")
  (should (string-suffix-p "has been killed" (life-ls-testing-last-message))))

(life-ls-deftest life-ls-copy-keeps-no-rectangle-beside-hidden-text
  (dolist (text '("* Head 1\nbody\n* Head 2\nbody\n"
                  "* Head 1 [[https://example.org][link]]\n* Head 2\n"))
    (let ((buffer (life-ls-testing-visit (format "%d.org" (length text)) text)))
      (font-lock-ensure)
      (life-ls-testing-type "M-x org-overview RET")
      (life-ls--play-on-copy 3 (+ 7 (string-search "* Head 2" text)) [2 6] nil)
      (should-not (life-ls-copy-tests--asking t (life-ls-keep)))
      (should life-ls--on)
      (should (equal (with-current-buffer buffer (buffer-string)) text))
      (life-ls-restore))))

(life-ls-deftest life-ls-copy-takes-no-key-after-a-failed-start
  (life-ls-testing-visit "a.txt" "\n\nb\n")
  (should-error (life-ls-testing-start 1 2) :type 'user-error)
  (life-ls-testing-type "y p q")
  (should (equal (cons (buffer-name) (buffer-string)) '("a.txt" . "\n\nb\n"))))

(life-ls-deftest life-ls-copy-halts-when-nobody-sees-it
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "p")
  (should (life-ls--playing-p))
  (set-window-buffer nil "a.txt")
  (life-ls-eventually (with-current-buffer "*life: a.txt*" (not (life-ls--playing-p)))))

(life-ls-deftest life-ls-copy-plays-a-pattern-as-its-cells
  (let ((glider "x = 3, y = 3\nbo$2bo$3o!\n"))
    (life-ls-testing-visit "a.rle" (concat (string-join (make-list 200 "#C long\n")) glider))
    (call-interactively #'life-ls)
    (should (= (life-ls--status :population) 5))
    (life-ls-testing-visit "a.org" (concat "* Notes\n#+begin_src rle\n" glider "#+end_src\n"))
    (life-ls-testing-start 3 4)
    (should (= (life-ls--status :population) 5))
    (life-ls-keep)
    (should (string-match-p "\\`\\* Notes\n#\\+begin_src rle\n[ *\n]+#\\+end_src\n\\'" (buffer-string)))))

(provide 'life-ls-copy-tests)
;;; life-ls-copy-tests.el ends here
