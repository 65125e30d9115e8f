;;; life-ls-keep.el --- Keep a game's picture, or save the buffer behind it  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; This is the only place where a game on a copy writes to the user's buffer.

;;; Code:

(require 'life-ls-file)
(require 'life-ls-pause)

(declare-function life-ls--finish "life-ls-buffer")

(defun life-ls--save-source ()
  "Save the buffer that this is a copy of."
  (interactive)
  (unless (buffer-live-p life-ls--source)
    (user-error "Nothing to save: the buffer that this game came from has been killed"))
  (with-current-buffer life-ls--source (call-interactively #'save-buffer)))

(defun life-ls--hidden-text-p (beg end)
  "Return non-nil if any text from BEG to END is hidden, or shown as other text."
  (while (and (< beg end) (not (invisible-p beg)) (not (stringp (get-char-property beg 'display))))
    (setq beg (next-char-property-change beg end)))
  (< beg end))

(defun life-ls--picture-lines ()
  "Return the lines of this copy that the picture lies on."
  (save-excursion
    (goto-char (overlay-start life-ls--picture))
    (buffer-substring-no-properties
     (line-beginning-position)
     (progn (goto-char (overlay-end life-ls--picture))
            (if (or life-ls--columns (not (bolp))) (line-beginning-position 2) (point))))))

(defun life-ls--covers-hidden-text-p ()
  "Return non-nil if this copy's picture stands for lines with hidden text."
  (pcase-let ((`(,beg ,end) life-ls--source-span))
    (with-current-buffer life-ls--source
      (life-ls--widened (life-ls--hidden-text-p (+ beg) (+ end))))))

(defun life-ls--doubt-about-keeping ()
  "Return why the user might not want this copy's picture in its buffer, or nil."
  (pcase-let ((`(,beg ,end) life-ls--source-span)
              (tick life-ls--source-tick)
              (rectangle life-ls--columns)
              (hidden (life-ls--covers-hidden-text-p))
              (rows (cl-count ?\n (life-ls--picture-lines))))
    (with-current-buffer life-ls--source
      (life-ls--widened
        (cond ((/= tick (buffer-chars-modified-tick))
               (format "%s has changed since the game began" (buffer-name)))
              (hidden "The picture covers folded or hidden text")
              ((and rectangle (or (/= rows (count-lines beg end)) line-prefix
                                  (text-property-not-all beg end 'line-prefix nil)))
               "The text beside the picture will be wrapped and indented as it is shown"))))))

(defun life-ls--journal-text (beg end)
  "Put this buffer's text in the journal, which is about to change from BEG to END.
Return non-nil if it is there, and nil if it is to stay out."
  (when (life-ls--journal-p)
    (life-ls--connect)
    (let ((life-ls--crlf (life-ls--crlf-p)))
      (plist-get (life-ls--request :life/journal
                                   (list :uri (life-ls--own-uri) :range (life-ls--range beg end)
                                         :text (life-ls--encode (life-ls--whole-text)))
                                   60)
                 :id))))

(defun life-ls--write-picture (picture beg end)
  "Put PICTURE in place of the text from BEG to END, as one step of undo."
  (life-ls--widened
    (undo-boundary)
    (atomic-change-group
      (when (and (= end (point-max)) (not (memq (char-before end) '(nil ?\n))))
        (setq picture (string-remove-suffix "\n" picture)))
      (goto-char beg)
      (delete-region beg end)
      ;; A window can start in the middle of a wrapped line.
      (insert (if (bolp) "" "\n") picture))
    (undo-boundary)))

(defun life-ls--keep-in-source ()
  "Put this copy's picture in its buffer, and close the copy.
Return non-nil if the journal has the text that it replaces."
  ;; Whole lines are written, and the copy lacks what is hidden beside the rectangle.
  (when (and life-ls--columns (life-ls--covers-hidden-text-p))
    (user-error "Not kept: the rectangle's lines have folded or hidden text, which would be lost"))
  (when-let* ((doubt (life-ls--doubt-about-keeping)))
    ;; A whole word is needed, because `y' may still be held.
    (unless (let ((use-short-answers nil)) (yes-or-no-p (concat doubt ".  Keep it all the same? ")))
      (user-error "Not kept")))
  (pcase-let ((picture (life-ls--picture-lines))
              (`(,beg ,end) life-ls--source-span))
    (prog1 (with-current-buffer life-ls--source
             (prog1 (life-ls--journal-text beg end)
               (life-ls--write-picture picture beg end)))
      (life-ls--close-copy))))

(defun life-ls--keep-copy ()
  "Make this copy an ordinary buffer, with its picture."
  (life-ls--end-copy)
  (life-ls--unpause)
  (flymake-mode -1)
  (delete-all-overlays)
  (with-silent-modifications (remove-text-properties (point-min) (point-max) '(read-only nil)))
  (fundamental-mode)
  (setq buffer-read-only nil truncate-lines t))

(defun life-ls-keep ()
  "End the game and keep the picture.
One undo brings the text back."
  (interactive)
  ;; A copy outlives its daemon, and its picture can still be kept.
  (when (or life-ls--game (not life-ls--on))
    (life-ls--halt (life-ls--text-game)))
  (let ((undo (substitute-command-keys
               "Kept the picture.  \\<global-map>\\[undo] brings the text back"))
        (source life-ls--source))
    (unwind-protect
        (message "%s" (cond ((not source) (life-ls--finish 'keep) undo)
                            ((not (and life-ls--source-span (buffer-live-p source)
                                       (not (buffer-local-value 'buffer-read-only source))))
                             (life-ls--keep-copy)
                             "Kept the picture in a buffer of its own")
                            ((life-ls--keep-in-source)
                             (concat undo ", and so does M-x life-ls-recover"))
                            (t undo)))
      (unless life-ls--on (life-ls--ignore-late-keys life-ls-prompt-map)))))

(provide 'life-ls-keep)
;;; life-ls-keep.el ends here
