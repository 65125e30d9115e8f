;;; life-ls-changes.el --- Tell the daemon of the user's edits  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Each edit is reported as it was made, so that the daemon can tell one in
;; the picture from one beside it.

;;; Code:

(require 'life-ls)

(defvar life-ls--own-change nil
  "Non-nil during a change that is not an edit of the user's.")

(defvar-local life-ls--tick nil
  "The `buffer-chars-modified-tick' that is accounted for, or nil.")

(defvar-local life-ls--encode-function #'life-ls--sendable
  "The function that makes this buffer's text fit for the daemon.")

(defvar-local life-ls--changes nil
  "The changes that the daemon has yet to hear of, newest first.")

(defvar-local life-ls--announced nil
  "The change that is about to happen, as (BEG END RANGE).")

(defvar-local life-ls--catch-up-function #'life-ls--ask-for-status
  "The function to call once the command that made an edit is done.")

(defvar-local life-ls--catch-up-planned nil
  "Non-nil from an edit until `life-ls--catch-up-function' is called.")

(defun life-ls--silently (function)
  "Call FUNCTION on the whole buffer, unseen by hooks, undo and the daemon."
  (let ((in-step (eql life-ls--tick (buffer-chars-modified-tick)))
        (life-ls--own-change t)
        (inhibit-quit t))
    (with-silent-modifications (life-ls--widened (funcall function)))
    (when in-step (setq life-ls--tick (buffer-chars-modified-tick)))))

(defun life-ls--account-for-frame (_result)
  "Take what has changed since the flush before a frame for that frame."
  (unless (eql life-ls--tick (buffer-chars-modified-tick))
    (setq life-ls--tick (buffer-chars-modified-tick))
    ;; The frame has moved the text that the undo of earlier edits refers to.
    (when (consp buffer-undo-list) (setq buffer-undo-list nil))))

(defun life-ls--before-change (beg end)
  "Note that the text from BEG to END is about to change."
  (unless life-ls--own-change
    (setq life-ls--announced
          (and (eql life-ls--tick (buffer-chars-modified-tick))
               (not (life-ls--after-return-p beg end))
               (list beg end (life-ls--range beg end))))))

(defun life-ls--after-return-p (&rest points)
  "Return non-nil if a carriage return precedes one of POINTS.
A change there can make or break a line end, as LSP counts them."
  (life-ls--widened (memq ?\r (mapcar #'char-before points))))

(defun life-ls--after-change (beg end length)
  "Queue the change that put the text from BEG to END in place of LENGTH.
One that cannot be told exactly is left for `life-ls--flush' to find."
  (unless (or life-ls--own-change (eql life-ls--tick (buffer-chars-modified-tick)))
    (pcase (prog1 life-ls--announced (setq life-ls--announced nil))
      (`(,from ,to ,range)
       (let ((new-to (+ to (- end beg length))))
         (when (and (<= from beg (+ beg length) to)
                    (not (life-ls--after-return-p new-to)))
           (push (list :range range
                       :text (funcall life-ls--encode-function
                                      (life-ls--widened (buffer-substring from new-to))))
                 life-ls--changes)
           (setq life-ls--tick (buffer-chars-modified-tick))))))))

(defun life-ls--flush (&rest _)
  "Bring the daemon's copy of this buffer up to date, and return its version."
  (let ((changes (if (eql life-ls--tick (buffer-chars-modified-tick))
                     (reverse life-ls--changes)
                   (list (list :text (funcall life-ls--encode-function
                                              (life-ls--widened (buffer-string))))))))
    (setq life-ls--changes nil
          life-ls--tick (buffer-chars-modified-tick))
    (when (and changes life-ls--uri) (life-ls--send-changes changes))
    life-ls--version))

(defun life-ls--ask-for-status ()
  "Have the counts and the canvas show the effect of an edit."
  (unless (life-ls--game-calls life-ls--game)
    (life-ls--send life-ls--game "life.status")))

(defun life-ls--catch-up (buffer)
  "Call the `life-ls--catch-up-function' of BUFFER, if its game is still on."
  (when (buffer-live-p buffer)
    (with-current-buffer buffer
      (setq life-ls--catch-up-planned nil)
      (when life-ls--game (funcall life-ls--catch-up-function)))))

(defun life-ls--plan-catch-up (&rest _)
  "Arrange to look at an edit once its command is done."
  (unless (or life-ls--own-change life-ls--catch-up-planned)
    (setq life-ls--catch-up-planned t)
    (life-ls--later 0 #'life-ls--catch-up (current-buffer))))

(defun life-ls--track-changes ()
  "Report this buffer's edits from now on."
  (unless life-ls--tick (setq life-ls--tick (buffer-chars-modified-tick)))
  (add-hook 'life-ls--prepare-hook #'life-ls--flush 0 t)
  ;; A frame that an edit has overtaken then has an old version.
  (add-hook 'life-ls--result-functions #'life-ls--flush -50 t)
  (add-hook 'life-ls--result-functions #'life-ls--account-for-frame 10 t)
  (add-hook 'before-change-functions #'life-ls--before-change 100 t)
  (add-hook 'after-change-functions #'life-ls--after-change -100 t)
  (add-hook 'after-change-functions #'life-ls--plan-catch-up 100 t))

(defun life-ls--untrack-changes ()
  "Undo `life-ls--track-changes'."
  (setq life-ls--changes nil life-ls--tick nil)
  (remove-hook 'life-ls--result-functions #'life-ls--account-for-frame t)
  (remove-hook 'life-ls--prepare-hook #'life-ls--flush t)
  (remove-hook 'life-ls--result-functions #'life-ls--flush t)
  (remove-hook 'before-change-functions #'life-ls--before-change t)
  (remove-hook 'after-change-functions #'life-ls--after-change t)
  (remove-hook 'after-change-functions #'life-ls--plan-catch-up t))

(provide 'life-ls-changes)
;;; life-ls-changes.el ends here
