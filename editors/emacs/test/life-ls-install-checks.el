;;; life-ls-install-checks.el --- Install the package as its users do  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Each check installs into a new home, then starts Emacs afresh with
;; the documented line as its init file, and plays a game in a terminal.

;;; Code:

(require 'life-ls-testing)

(defun life-ls-install-checks--install (form)
  "Evaluate FORM in a batch Emacs that has no archives, and see that it is quiet."
  (with-temp-buffer
    (let ((status (call-process life-ls-testing-emacs nil t nil "--batch" "--no-site-file"
                                "--eval" "(setq package-archives nil)"
                                "--eval" (prin1-to-string form))))
      ;; Emacs writes these two files itself.
      (flush-lines "-\\(autoloads\\|pkg\\)\\.el:" (point-min) (point-max))
      (ert-info ((buffer-string))
        (should (eql status 0))
        (should-not (string-match-p "Warning:\\|Error:" (buffer-string)))))))

(defun life-ls-install-checks--play ()
  "Play a game in a new Emacs, with the program on its PATH."
  (life-ls-testing-write (locate-user-emacs-file "init.el") "(setq native-comp-jit-compilation nil)
\(advice-add 'life :override #'life-ls)\n")
  (life-ls-testing-write "a.txt" "\n foo\n\n")
  (life-ls-testing-write "a.rle" "3o!\n")
  (push (concat "PATH=" (file-name-directory (life-ls--find-program)) path-separator (getenv "PATH"))
        process-environment)
  (life-ls-testing-terminal 100 30 '("--no-site-file" "--no-splash" "a.txt"))
  (life-ls-testing-keys "M-x" "life" "Enter" "y")
  (life-ls-testing-see "Generation 1: population 3, births 2, deaths 2")
  (life-ls-testing-keys "q")
  (life-ls-testing-see "^ foo$")
  (life-ls-testing-keys "C-x" "C-f" "a.rle" "Enter")
  (life-ls-testing-see "Life Pattern")
  (should (string-prefix-p (expand-file-name "elpa/" user-emacs-directory)
                           (life-ls-testing-ask '(symbol-file 'life-ls)))))

(life-ls-deftest life-ls-installs-from-its-tar
  (life-ls-install-checks--install `(package-install-file ,(getenv "LIFE_LS_TAR")))
  (life-ls-install-checks--play))

(life-ls-deftest life-ls-installs-from-git
  (unless (locate-library "package-vc")
    (ert-skip "Emacs 29 is the first with package-vc"))
  (life-ls-install-checks--install
   `(package-vc-install
     '(life-ls :url ,(concat "file://" (expand-file-name "../.." life-ls-testing-sources))
               :vc-backend Git :lisp-dir "editors/emacs")))
  (life-ls-install-checks--play))

(provide 'life-ls-install-checks)
;;; life-ls-install-checks.el ends here
