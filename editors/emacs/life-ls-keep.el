;;; life-ls-keep.el --- Keep a game's picture  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; This is the only place where a game on a copy writes to the user's buffer.

;;; Code:

(require 'life-ls-file)
(require 'life-ls-hidden)
(require 'life-ls-pause)
(require 'life-ls-region)

(defun life-ls--picture-bounds ()
  "Return (BEG END) for the lines of this copy that the picture lies on."
  (save-excursion
    (goto-char (overlay-start life-ls--picture))
    (list (line-beginning-position)
          (progn (goto-char (overlay-end life-ls--picture))
                 (if (or life-ls--columns (not (bolp))) (line-beginning-position 2) (point))))))

(defun life-ls--of-picture (list)
  "Return the picture's part of LIST, which begins with an item for each row."
  ;; The picture may have gained rows, but those before and after it cannot have.
  (pcase-let ((`(,beg ,end) (life-ls--picture-bounds)))
    (butlast (nthcdr (count-lines (point-min) beg) list) (count-lines end (point-max)))))

(defun life-ls--source-span ()
  "Return (BEG END) for the text of this copy's buffer that the picture stands for."
  (let ((starts (life-ls--of-picture life-ls--source-rows)))
    (mapcar #'marker-position (cons (car starts) (last starts)))))

(defun life-ls--unwrap-row (row beg end)
  "Return a copy's ROW as it is to replace this buffer's from BEG to END."
  (cond ((eq (char-before end) ?\n) (concat row "\n"))
        ((= end (point-max)) row)
        ;; The line goes on, and its rest must neither move up nor join the picture.
        (t (let ((old (buffer-substring-no-properties beg end)))
             (concat row (make-string (max (- (string-width old) (string-width row))
                                           (if (and (string-suffix-p " " old)
                                                    (string-suffix-p "*" row))
                                               1 0))
                                      ?\s))))))

(defun life-ls--rectangle-lines ()
  "Return the lines of this copy's rectangle, less wrapping and prefixes."
  (let ((rows (butlast (split-string (apply #'buffer-substring-no-properties
                                            (life-ls--picture-bounds))
                                     "\n")))
        (starts (life-ls--of-picture life-ls--source-rows))
        (prefixes (life-ls--of-picture life-ls--prefix-lengths)))
    (unless (= (length rows) (length prefixes))
      (user-error "Not kept: the rectangle has gained or lost a line"))
    (with-current-buffer life-ls--source
      (life-ls--widened
        (cl-loop for row in rows for prefix in prefixes for (beg end) on starts
                 concat (life-ls--unwrap-row (substring row (min prefix (length row))) beg end))))))

(defun life-ls--whole-lines ()
  "Return this copy's picture, as lines to stand by themselves in its buffer."
  (pcase-let ((picture (apply #'buffer-substring-no-properties (life-ls--picture-bounds)))
              (`(,beg ,end) (life-ls--source-span)))
    (with-current-buffer life-ls--source
      (life-ls--widened
        ;; A window can start in the middle of a wrapped line.
        (concat (if (memq (char-before beg) '(nil ?\n)) "" "\n")
                (if (and (= end (point-max)) (not (memq (char-before end) '(nil ?\n))))
                    (string-remove-suffix "\n" picture)
                  picture))))))

(defun life-ls--covers-hidden-text-p ()
  "Return non-nil if this copy's picture stands for lines with hidden text."
  (let ((span (life-ls--source-span)))
    (with-current-buffer life-ls--source
      (life-ls--widened (apply #'life-ls--hidden-text-p span)))))

(defun life-ls--doubt-about-keeping ()
  "Return why the user might not want this copy's picture in its buffer, or nil."
  (cond ((/= life-ls--source-tick (buffer-chars-modified-tick life-ls--source))
         (format "%s has changed since the game began" (buffer-name life-ls--source)))
        ((life-ls--covers-hidden-text-p) "The picture covers folded or hidden text")))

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
      (goto-char beg)
      (delete-region beg end)
      (insert picture))
    (undo-boundary)))

(defun life-ls--write-under-marker (marker picture beg end)
  "Leave MARKER at its line and column, and put PICTURE from BEG to END."
  (if (not (< beg marker end))
      (life-ls--write-picture picture beg end)
    (life-ls--widened
      (goto-char marker)
      (let ((column (current-column))
            (lines (count-lines beg (max beg (line-beginning-position)))))
        (life-ls--write-picture picture beg end)
        (goto-char beg)
        (forward-line (min lines (max 0 (1- (cl-count ?\n picture)))))
        (move-to-column column)
        (set-marker marker (point))))))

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
  (pcase-let ((picture (if life-ls--columns (life-ls--rectangle-lines) (life-ls--whole-lines)))
              (`(,beg ,end) (life-ls--source-span))
              (`(,_ ,point ,_) life-ls--source-view))
    (prog1 (with-current-buffer life-ls--source
             ;; Timers run while the journal is written, and may change the buffer.
             (let ((beg (copy-marker beg)) (end (copy-marker end)))
               (prog1 (life-ls--journal-text beg end)
                 (life-ls--write-under-marker point picture beg end))))
      (life-ls--close-copy))))

(defun life-ls--keep-copy ()
  "Make this copy an ordinary buffer, with its picture."
  (life-ls--end-copy)
  (life-ls--unpause)
  (flymake-mode -1)
  (delete-all-overlays)
  (with-silent-modifications
    (remove-text-properties (point-min) (point-max) '(read-only nil display nil)))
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
                            ((not (and life-ls--source-rows (buffer-live-p source)
                                       (not (buffer-local-value 'buffer-read-only source))))
                             (life-ls--keep-copy)
                             "Kept the picture in a buffer of its own")
                            ((life-ls--keep-in-source)
                             (concat undo ", and so does M-x life-ls-recover"))
                            (t undo)))
      (unless life-ls--on (life-ls--ignore-late-keys life-ls-prompt-map)))))

(provide 'life-ls-keep)
;;; life-ls-keep.el ends here
