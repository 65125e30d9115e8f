;;; life-ls-trouble.el --- When the daemon is missing, gone or refuses  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; A game that goes well never loads this.

;;; Code:

(require 'life-ls-game)

(defvar life-ls-program)

(defconst life-ls--no-game 1 "The error code for a document that has no game.")

(defun life-ls--find-program-off-path ()
  "Return the path of the binary in Cargo's folder, or say how to install it."
  ;; An Emacs started from a desktop often lacks the shell's PATH.
  (or (let ((exec-path (list (expand-file-name "bin" (or (getenv "CARGO_HOME") "~/.cargo")))))
        (executable-find life-ls-program))
      (user-error "Cannot find `%s': run `cargo install --locked --path .' \
in the life-ls sources, or set `life-ls-program'" life-ls-program)))

(defun life-ls--notice-exit (&rest _)
  "End every game, if the daemon has gone since this was last called."
  (when (and life-ls--connection (not (life-ls--running-p)))
    (setq life-ls--connection nil)
    ;; It may only have been suspended.
    (delete-process life-ls--process)
    (dolist (game life-ls--games) (life-ls--lose game life-ls--stopped))))

(defun life-ls--fail (message)
  "Signal MESSAGE, which came from the daemon, as a user's error."
  (user-error "%s" (replace-regexp-in-string "\\`." #'upcase message t t)))

(defun life-ls--deliver-failure (game call)
  "Act on the failure of CALL, a command of GAME."
  (pcase (life-ls--call-code call)
    ((guard (not (life-ls--running-p))) (life-ls--notice-exit))
    ((pred (eql life-ls--no-game)) (life-ls--lose game "The game is over"))
    ((or -32800 -32801)) ; it was halted, or an edit overtook it
    (_ (life-ls--fail (life-ls--call-message call)))))

(provide 'life-ls-trouble)
;;; life-ls-trouble.el ends here
