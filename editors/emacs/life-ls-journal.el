;;; life-ls-journal.el --- Notice what the state folder has for a file  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; This file is loaded when any file is visited, so it loads nothing
;; else, and starts no daemon unless the journal has an entry.

;;; Code:

(autoload 'life-ls--offer-recovery "life-ls-recover")
(autoload 'life-ls--play-served-file "life-ls-open")

(defun life-ls--state-folder ()
  "Return the folder of the daemon's journal."
  (let ((state (getenv "XDG_STATE_HOME")))
    (expand-file-name
     "life-ls"
     (cond ((and state (file-name-absolute-p state)) state)
           ((and (eq system-type 'windows-nt) (getenv "LOCALAPPDATA")))
           (t "~/.local/state")))))

(defun life-ls--served-file-p ()
  "Return non-nil if this buffer's file is one that a daemon wrote for a game."
  (and buffer-file-name
       (string-match-p "/play/life-on-[^/]*\\.\\(?:txt\\|rle\\)\\'" buffer-file-name)
       (file-in-directory-p buffer-file-name (life-ls--state-folder))))

;;;###autoload
(defun life-ls-check-journal ()
  "Offer this file's text from the journal, if a game on it was cut short.
The offer is made once the user is in the buffer.  A file that Eglot's
action to play a pattern has opened is played."
  (cond ((life-ls--served-file-p)
         (setq buffer-read-only t)
         (run-at-time 0 nil #'life-ls--play-served-file (current-buffer)))
        ((ignore-error file-error
           (directory-files (life-ls--state-folder) nil "\\.journal\\'" t))
         (add-hook 'post-command-hook #'life-ls--offer-recovery nil t))))

(provide 'life-ls-journal)
;;; life-ls-journal.el ends here
