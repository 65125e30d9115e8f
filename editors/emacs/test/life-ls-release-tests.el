;;; life-ls-release-tests.el --- The names of release 0.1.0  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Users have these names in their init files.  More may be added, and
;; none of these may go.  The tests use nothing private, and no helper of
;; the other tests, so that they stay still while the package changes.

;;; Code:

(require 'ert)
(require 'life-ls)
(require 'wid-edit)

(defconst life-ls-release-tests--sources
  (directory-files (file-name-directory (locate-library "life-ls.el" t)) t "\\`life-ls.*\\.el\\'")
  "The files of the package.")

;; A name may live in a file that is only loaded on demand.
(dolist (file life-ls-release-tests--sources)
  (require (intern (file-name-base file))))

(defun life-ls-release-tests--takes-p (function least most)
  "Return non-nil if FUNCTION takes any count of arguments from LEAST to MOST."
  (pcase-let ((`(,low . ,high) (func-arity function)))
    (and (<= low least) (or (eq high 'many) (>= high most)))))

(ert-deftest life-ls-release-commands ()
  (pcase-dolist (`(,least ,most . ,commands)
                 '((0 0 life-ls-about life-ls-canvas-fit life-ls-canvas-help
                      life-ls-canvas-quit life-ls-copy-picture life-ls-copy-rle life-ls-erase
                      life-ls-faster life-ls-help life-ls-keep life-ls-pattern-mode life-ls-pause
                      life-ls-play life-ls-restart life-ls-restore life-ls-slower
                      life-ls-workbench life-ls-workbench-escape life-ls-workbench-interrupt
                      life-ls-workbench-key life-ls-workbench-yank)
                   (0 1 life-ls-canvas life-ls-canvas-zoom-in life-ls-canvas-zoom-out life-ls-open
                      life-ls-recover life-ls-step life-ls-step-back)
                   (1 1 life-ls-canvas-cell-size life-ls-canvas-save life-ls-canvas-stamp
                      life-ls-set-rule)
                   (2 2 life-ls-canvas-pan)
                   ;; As advice, it gets the arguments of `life'.
                   (0 9 life-ls)))
    (dolist (command commands)
      (should (commandp command))
      (should (life-ls-release-tests--takes-p command least most))))
  (should (life-ls-release-tests--takes-p 'life-ls-check-journal 0 0)))

(ert-deftest life-ls-release-options ()
  (pcase-dolist (`(,option ,default . ,others)
                 '((life-ls-program "life-ls" "bin/life-ls")
                   (life-ls-max-memory nil 1000000)
                   (life-ls-rule nil "B36/S23")
                   (life-ls-edges infinite dead wrap)
                   (life-ls-speed 10 0.5)
                   (life-ls-highlight-births t nil)
                   (life-ls-journal t nil)))
    (should (assq option (get 'life-ls 'custom-group)))
    (should (equal (list option (eval (car (get option 'standard-value)) t)) (list option default)))
    (dolist (value (cons default others))
      (should (widget-apply (widget-convert (get option 'custom-type)) :match value))))
  (should (widget-apply (widget-convert (get 'life-ls-secret-files 'custom-type)) :match "\\.key"))
  (should (risky-local-variable-p 'life-ls-program))
  (should (safe-local-variable-p 'life-ls-journal nil))
  (should (safe-local-variable-p 'life-ls-rule "B36/S23"))
  (should (safe-local-variable-p 'life-ls-edges 'wrap)))

(ert-deftest life-ls-release-faces-and-modes ()
  (should (facep 'life-ls-cell))
  (should (facep 'life-ls-born))
  (should (fboundp 'life-ls-workbench-mode))
  (should (provided-mode-derived-p 'life-ls-canvas-mode 'special-mode))
  (should (provided-mode-derived-p 'life-ls-pattern-mode 'prog-mode))
  (dolist (hook '(life-ls-canvas-mode-hook life-ls-pattern-mode-hook life-ls-workbench-mode-hook))
    (should (boundp hook))))

(defconst life-ls-release-tests--game-keys
  '((digit-argument "0" "1" "2" "3" "4" "5" "6" "7" "8" "9")
    (life-ls-step "SPC" "y") (life-ls-step-back "DEL" "b") (life-ls-play "p")
    (life-ls-faster "=" "+") (life-ls-slower "-") (life-ls-set-rule "r") (life-ls-erase "e")
    (life-ls-workbench "w") (life-ls-copy-picture "C-c C-w") (life-ls-copy-rle "C-c C-r"))
  "The commands that the text game and the canvas share, each with its keys.")

(ert-deftest life-ls-release-keys ()
  (pcase-dolist
      (`(,map . ,bindings)
       `((life-ls-game-map ,@life-ls-release-tests--game-keys)
         (life-ls-prompt-map
          ,@life-ls-release-tests--game-keys
          (life-ls-pause "n" "<remap> <read-only-mode>") (life-ls-canvas "c") (life-ls-keep "K")
          (life-ls-restore "q" "C-g" "<escape>" "<remap> <keyboard-escape-quit>")
          (life-ls-help "?"))
         (life-ls-canvas-mode-map
          ,@life-ls-release-tests--game-keys
          (life-ls-canvas-pan "h" "j" "k" "l" "<left>" "<right>" "<up>" "<down>")
          (life-ls-canvas-zoom-in "i" "<wheel-up>" "<mouse-4>")
          (life-ls-canvas-zoom-out "o" "<wheel-down>" "<mouse-5>")
          (life-ls-canvas-cell-size "z") (life-ls-canvas-fit "f") (life-ls-canvas-stamp "s")
          (life-ls-canvas-save "S" "<remap> <save-buffer>") (life-ls-about "a")
          (life-ls-canvas-help "?") (life-ls-canvas-quit "q"))
         (life-ls-pattern-mode-map (life-ls-open "C-c C-c") (life-ls-canvas "C-c C-v"))
         (life-ls-workbench-mode-map
          (life-ls-workbench-key "<remap> <self-insert-command>" "RET" "C-j" "TAB" "DEL" "<escape>"
                                 "<left>" "<right>" "<up>" "<down>" "M-a" "M-z")
          (life-ls-workbench-escape "C-c C-e") (life-ls-workbench-interrupt "C-g" "C-c C-c")
          (life-ls-workbench-yank "C-y") (life-ls-copy-picture "C-c C-w")
          (life-ls-copy-rle "C-c C-r"))))
    (pcase-dolist (`(,command . ,keys) bindings)
      (dolist (key keys)
        (should (equal (list map key (lookup-key (symbol-value map) (kbd key)))
                       (list map key command))))))
  ;; The commands of these are private.
  (dolist (key '([down-mouse-1] [C-down-mouse-1] [down-mouse-2] [down-mouse-3]))
    (should (commandp (lookup-key (symbol-value 'life-ls-canvas-mode-map) key)))))

(ert-deftest life-ls-release-autoloads ()
  (let ((folder (make-temp-file "life-ls-release" t))
        (commands '(life-ls life-ls-canvas life-ls-open life-ls-pattern-mode life-ls-recover
                            life-ls-restart life-ls-workbench)))
    (unwind-protect
        (with-temp-buffer
          (dolist (file life-ls-release-tests--sources)
            (copy-file file (file-name-as-directory folder)))
          ;; This Emacs has loaded the package, so another one looks.
          (call-process
           (expand-file-name invocation-name invocation-directory) nil '(t nil) nil
           "-Q" "--batch" "-l" "package" "--eval"
           (prin1-to-string
            `(progn
               (package-generate-autoloads "life-ls" ,folder)
               (load (expand-file-name "life-ls-autoloads" ,folder))
               (prin1
                (list (seq-filter #'commandp ',commands)
                      (and (fboundp 'life-ls-check-journal)
                           (car (memq 'life-ls-check-journal find-file-hook)))
                      (mapcar (lambda (file) (assoc-default file auto-mode-alist #'string-match-p))
                              '("a.rle" "a.cells" "a.lif" "a.life"))
                      (mapcar (lambda (text) (assoc-default text magic-mode-alist #'string-match-p))
                              '("[M2] (life-ls 0.1.0)" "! \"main\" (cells 5 length 3")))))))
          (should (equal (read (buffer-string))
                         (list commands 'life-ls-check-journal
                               (make-list 4 'life-ls-pattern-mode)
                               (make-list 2 'life-ls-pattern-mode)))))
      (delete-directory folder t))))

(provide 'life-ls-release-tests)
;;; life-ls-release-tests.el ends here
