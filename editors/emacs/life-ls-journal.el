;;; life-ls-journal.el --- Notice text that a crashed game left behind  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; This file is loaded when any file is visited, so it loads nothing
;; else, and starts no daemon unless the journal has an entry.

;;; Code:

(autoload 'life-ls--offer-recovery "life-ls-recover")

(defcustom life-ls-journal t
  "Non-nil means that a buffer's text is put in the journal before a game.
The journal is what brings it back after a crash.  Files that match
`life-ls-secret-files' stay out of it in any case."
  :type 'boolean
  :safe #'null
  :group 'life-ls)

(defcustom life-ls-secret-files
  (rx "." (or "gpg" "pgp" "asc" "age") (? (or "~" (seq ".~" (+ digit) "~"))) eos)
  "A regexp for the names of files whose text must not go in the journal."
  :type 'regexp
  :group 'life-ls)

(defun life-ls--journal-p ()
  "Return non-nil if this buffer's text may be written to the journal."
  (and life-ls-journal
       (not (and buffer-file-name
                 (or (string-match-p life-ls-secret-files buffer-file-name)
                     (string-match-p epa-file-name-regexp buffer-file-name))))))

(defun life-ls--state-folder ()
  "Return the folder of the daemon's journal."
  (let ((state (getenv "XDG_STATE_HOME")))
    (expand-file-name
     "life-ls"
     (cond ((and state (file-name-absolute-p state)) state)
           ((and (eq system-type 'windows-nt) (getenv "LOCALAPPDATA")))
           (t "~/.local/state")))))

;;;###autoload
(defun life-ls-check-journal ()
  "Offer this file's text from the journal, if a game on it was cut short.
The offer is made once the user is in the buffer."
  (when (ignore-error file-error
          (directory-files (life-ls--state-folder) nil "\\.journal\\'" t))
    (add-hook 'post-command-hook #'life-ls--offer-recovery nil t)))

;;;###autoload
(add-hook 'find-file-hook #'life-ls-check-journal)

(provide 'life-ls-journal)
;;; life-ls-journal.el ends here
