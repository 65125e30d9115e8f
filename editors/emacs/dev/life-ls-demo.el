;;; life-ls-demo.el --- Open Emacs on a game in a copy of a source file  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; `make demo' loads this.

;;; Code:

(require 'life-ls)

(defconst life-ls-demo--source (locate-library "life-ls-original.el" t)
  "The file whose copy the demo plays on.")

(defun life-ls-demo ()
  "Play on a temporary copy of a source file."
  (let ((folder (make-temp-file "life-ls-demo" t)))
    (add-hook 'kill-emacs-hook (lambda () (delete-directory folder t)) 100)
    (copy-file life-ls-demo--source (file-name-as-directory folder))
    (find-file (expand-file-name (file-name-nondirectory life-ls-demo--source) folder))
    (delete-other-windows)
    ;; The source stays on show for a moment, to be seen dissolving.
    (message "M-x life")
    (sit-for 1)
    (let ((life-ls-start-playing t)) (call-interactively 'life))))

(unless noninteractive
  (setq life-ls-program (or (getenv "LIFE_LS") life-ls-program)
        life-ls-journal nil
        inhibit-startup-screen t)
  (xterm-mouse-mode)
  (advice-add 'life :override #'life-ls)
  (add-hook 'window-setup-hook #'life-ls-demo))

(provide 'life-ls-demo)
;;; life-ls-demo.el ends here
