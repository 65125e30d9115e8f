;;; life-ls-save.el --- Save the buffer behind a copy  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; A copy has no file, so the commands that save are passed on to its buffer.

;;; Code:

(require 'life-ls)

(defun life-ls--live-source ()
  "Return the buffer that this is a copy of, which must be there."
  (unless (buffer-live-p life-ls--source)
    (user-error "Nothing to save: the buffer that this game came from has been killed"))
  life-ls--source)

(defun life-ls--save-source ()
  "Save the buffer that this is a copy of."
  (interactive)
  (with-current-buffer (life-ls--live-source) (call-interactively #'save-buffer)))

(defun life-ls--evil-write ()
  "Do evil's :write in the buffer that this is a copy of."
  (interactive)
  (when (bound-and-true-p evil-ex-range)
    (user-error "A range would count the lines of the copy: quit the game first"))
  (with-current-buffer (life-ls--live-source) (call-interactively 'evil-write)))

(defun life-ls--evil-close ()
  "End the game, and do evil's :wq in the buffer that this is a copy of."
  (interactive)
  (let ((source (life-ls--live-source)))
    (life-ls-restore)
    (with-current-buffer source (call-interactively 'evil-save-and-close))))

(provide 'life-ls-save)
;;; life-ls-save.el ends here
