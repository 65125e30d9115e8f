;;; life-ls-flymake.el --- Show a game's diagnostic through Flymake  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Where Flymake is on, the game is one more backend.  Where it is off,
;; it is turned on for the game alone, so no other checker is started.

;;; Code:

(require 'flymake)

(defvar-local life-ls--flymake-report nil
  "The function that Flymake last gave for reports.")

(defvar-local life-ls--flymake-note nil
  "The game's diagnostic, as (MARKER . MESSAGE).")

(defvar-local life-ls--flymake-before nil
  "If Flymake is on for the game alone, (LOCAL . BACKENDS) as they were.")

(put 'life-ls-status 'flymake-category 'flymake-note)
;; An underline would read as part of the picture.
(put 'life-ls-status 'flymake-overlay-control '((face . nil)))

(defun life-ls--flymake-backend (report &rest _)
  "Give REPORT the game's diagnostic, now and after each frame."
  (setq life-ls--flymake-report report)
  (life-ls--flymake-update))

(defun life-ls--flymake-update ()
  "Report the game's diagnostic in place of the one before."
  (when (and flymake-mode life-ls--flymake-report)
    (save-restriction
      (widen)
      (funcall life-ls--flymake-report
               (when-let* ((note life-ls--flymake-note)
                           (beg (max 1 (min (car note) (1- (point-max))))))
                 (list (flymake-make-diagnostic (current-buffer) beg (min (1+ beg) (point-max))
                                                'life-ls-status (cdr note))))
               :region (cons (point-min) (point-max))))))

(defun life-ls--flymake-show (marker message)
  "Show MESSAGE as the game's diagnostic, at MARKER."
  (setq life-ls--flymake-note (cons marker message))
  (life-ls--flymake-update))

(defun life-ls--flymake-begin ()
  "Make the game a Flymake backend of this buffer."
  (if flymake-mode
      (add-hook 'flymake-diagnostic-functions #'life-ls--flymake-backend nil t)
    (setq life-ls--flymake-before
          (cons (local-variable-p 'flymake-diagnostic-functions) flymake-diagnostic-functions))
    (setq-local flymake-diagnostic-functions (list #'life-ls--flymake-backend))
    (let ((flymake-start-on-flymake-mode nil))
      (flymake-mode 1)))
  (flymake-start))

(defun life-ls--flymake-end ()
  "Take the game's diagnostic away, and leave Flymake as it was."
  (setq life-ls--flymake-note nil)
  (life-ls--flymake-update)
  (setq life-ls--flymake-report nil)
  ;; A backend that was added meanwhile, as by Eglot, keeps Flymake on.
  (let ((others (remq #'life-ls--flymake-backend flymake-diagnostic-functions)))
    (pcase (prog1 life-ls--flymake-before (setq life-ls--flymake-before nil))
      ((and `(,local . ,backends) (guard (not others)))
       (flymake-mode -1)
       (if local
           (setq flymake-diagnostic-functions backends)
         (kill-local-variable 'flymake-diagnostic-functions)))
      (_ (remove-hook 'flymake-diagnostic-functions #'life-ls--flymake-backend t)))))

(provide 'life-ls-flymake)
;;; life-ls-flymake.el ends here
