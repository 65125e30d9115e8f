;;; life-ls-original.el --- Hold the text that a picture covers  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; This file can give the text back with no help from the daemon.  Its
;; invariant: outside the held region the buffer is the user's text, and
;; the user's text inside it is in `life-ls--held-original'.  So the
;; region must be grown with `life-ls--hold' before a frame touches it.
;;
;; Frames run no change hooks and leave no undo.  Other packages hear of
;; them in one piece, from `life-ls--publish', and the undo list gets
;; one entry for whatever differs when the game is over.

;;; Code:

(require 'life-ls-file)

(cl-defstruct (life-ls--held (:constructor life-ls--make-held) (:copier nil))
  "What is needed to put a buffer back as it was."
  beg end      ; markers round the region, nil before the first frame
  original     ; the user's text for it
  seen         ; its text as change hooks know it, if frames came since
  picture      ; its text, while the original is back for a save
  places       ; (MARKER . OFFSET) for each marker that was in it
  overlays     ; (OVERLAY START END) for each overlay, with markers
  point        ; a marker
  restriction  ; two markers, if the buffer was narrowed
  undo-list
  base         ; the whole text that UNDO-LIST applies to
  clean)       ; the whole text that counts as unmodified, if known

(defvar-local life-ls--held nil
  "What this buffer was before its game.")

(defun life-ls--held-text ()
  "Return what is in the held region now."
  (life-ls--widened
    (buffer-substring (life-ls--held-beg life-ls--held) (life-ls--held-end life-ls--held))))

;;;; Keeping the view

(defun life-ls--spot (point)
  "Return POINT as (LINE . COLUMN) in the held region, or nil if outside it."
  (let ((beg (life-ls--held-beg life-ls--held)))
    (when (and beg (<= beg point (life-ls--held-end life-ls--held)))
      (life-ls--widened
        (goto-char point)
        (let ((column (current-column)))
          (forward-line 0)
          (cons (count-lines (min beg (point)) (point)) column))))))

(defun life-ls--spot-point (spot)
  "Return the place nearest to SPOT, which came from `life-ls--spot'."
  (life-ls--widened
    (goto-char (life-ls--held-beg life-ls--held))
    (forward-line (car spot))
    (move-to-column (cdr spot))
    (point)))

(defun life-ls--keeping-view (function)
  "Call FUNCTION, keeping point and each window on their lines and columns."
  (let ((point (life-ls--spot (point)))
        (starts (mapcar (lambda (window) (cons window (life-ls--spot (window-start window))))
                        (get-buffer-window-list nil nil t))))
    (funcall function)
    (pcase-dolist (`(,window . ,start) starts)
      (when start (set-window-start window (life-ls--spot-point start) t)))
    (when point (goto-char (life-ls--spot-point point)))))

(defun life-ls--put (text)
  "Make TEXT the text of the held region, with no hooks and no undo."
  (life-ls--keeping-view
   (lambda ()
     (life-ls--silently (lambda ()
                          (goto-char (life-ls--held-beg life-ls--held))
                          (delete-region (point) (life-ls--held-end life-ls--held))
                          (insert text))))))

;;;; Taking hold

(defun life-ls--begin-holding ()
  "Note the state of this buffer, and set its undo history aside."
  (let ((base (life-ls--whole-text)))
    (setq life-ls--held
          (life-ls--make-held
           :point (point-marker)
           :restriction (and (buffer-narrowed-p) (list (point-min-marker) (point-max-marker)))
           :undo-list buffer-undo-list :base base
           :clean (and (not (buffer-modified-p)) base))))
  (unless (eq buffer-undo-list t)
    (setq buffer-undo-list nil))
  (add-hook 'write-region-annotate-functions #'life-ls--write-original -100 t))

(defun life-ls--clear-region ()
  "Note where the markers and overlays of the held region are, and sweep them off."
  (let* ((held life-ls--held)
         (beg (marker-position (life-ls--held-beg held)))
         (length (length (life-ls--held-original held))))
    (setf (life-ls--held-overlays held)
          (mapcar (lambda (overlay)
                    (list overlay (copy-marker (overlay-start overlay))
                          (copy-marker (overlay-end overlay))))
                  (overlays-in beg (+ beg length))))
    (life-ls--silently
     (lambda ()
       ;; Only the undo record of a deletion lists a region's markers.
       (let ((buffer-undo-list nil))
         (delete-region beg (+ beg length))
         (pcase-dolist (`(,marker . ,adjustment) (seq-filter #'consp buffer-undo-list))
           (when (markerp marker)
             (push (cons marker (- (if (marker-insertion-type marker) length 0) adjustment))
                   (life-ls--held-places held)))))
       (goto-char beg)
       (insert (propertize (substring-no-properties (life-ls--held-original held))
                           'fontified t))))))

(defun life-ls--shift-places (from distance)
  "Move the noted markers at offset FROM or later by DISTANCE."
  (dolist (place (life-ls--held-places life-ls--held))
    (when (>= (cdr place) from)
      (setcdr place (max 0 (+ (cdr place) distance))))))

(defun life-ls--hold (beg end)
  "Grow the held region until it covers the text from BEG to END."
  (let* ((held life-ls--held)
         (from (life-ls--held-beg held))
         (to (life-ls--held-end held)))
    (cond
     ((not from)
      (let ((text (life-ls--widened (buffer-substring beg end))))
        (setf (life-ls--held-beg held) (life-ls--widened (copy-marker beg))
              (life-ls--held-end held) (life-ls--widened (copy-marker end t))
              (life-ls--held-original held) text
              (life-ls--held-seen held) text))
      (life-ls--keeping-view #'life-ls--clear-region))
     ((or (< beg from) (> end to))
      (life-ls--widened
        (let ((before (buffer-substring (min beg from) from))
              (after (buffer-substring to (max end to))))
          (cl-flet ((grow (text) (and text (concat before text after))))
            (cl-callf grow (life-ls--held-original held))
            (cl-callf grow (life-ls--held-seen held)))
          (life-ls--shift-places 0 (length before))
          (set-marker from (min beg from))
          (set-marker to (max end to))))))))

(defun life-ls--hold-replacements (replacements)
  "Grow the held region over REPLACEMENTS, as from `life-ls--resolve'."
  (when replacements
    (life-ls--hold (car (car (last replacements))) (cadr (car replacements)))))

(defun life-ls--before-silent-change ()
  "Note what the change hooks know of the held region."
  (unless (life-ls--held-seen life-ls--held)
    (setf (life-ls--held-seen life-ls--held) (life-ls--held-text))))

(defun life-ls--before-frame (beg end replacements)
  "Hold the text from BEG to END, and all that a frame's REPLACEMENTS will touch."
  (life-ls--hold beg end)
  (when replacements
    (life-ls--hold-replacements replacements)
    (life-ls--before-silent-change)))

(defun life-ls--common-ends (old new)
  "Return (HEAD . TAIL), the lengths that OLD and NEW share at either end."
  (cl-flet ((shared (a b)
              (let ((answer (compare-strings a nil nil b nil nil)))
                (if (eq answer t) (length a) (1- (abs answer))))))
    (let ((head (shared old new)))
      (cons head (shared (reverse (substring old head)) (reverse (substring new head)))))))

(defun life-ls--amend-original (replacements)
  "Take as the original what REPLACEMENTS would make of the held region.
This is how edits that lie in the region but are not cells, such as
those beside a rectangle, come to be kept."
  (life-ls--hold-replacements replacements)
  (let ((old (life-ls--held-original life-ls--held))
        (new (life-ls--held-text))
        (offset (1- (life-ls--held-beg life-ls--held))))
    (with-temp-buffer
      (insert new)
      (pcase-dolist (`(,beg ,end ,text) replacements)
        (goto-char (- beg offset))
        (delete-region (point) (- end offset))
        (insert text))
      (setq new (buffer-substring-no-properties (point-min) (point-max))))
    ;; The old text has properties and odd characters that the new lacks.
    (pcase-let ((`(,head . ,tail)
                 (life-ls--common-ends (life-ls--decode (life-ls--encode old)) new)))
      (life-ls--shift-places head (- (length new) (length old)))
      (setf (life-ls--held-original life-ls--held)
            (concat (substring old 0 head)
                    (substring new head (- (length new) tail))
                    (substring old (- (length old) tail)))))))

;;;; Telling other packages

(defun life-ls--publish ()
  "Run the change hooks for the frames drawn since they last ran."
  (when-let* ((seen (life-ls--held-seen life-ls--held)))
    (let ((now (life-ls--held-text))
          (beg (marker-position (life-ls--held-beg life-ls--held))))
      (cl-flet ((run (hook &rest arguments)
                  (life-ls--silently
                   (lambda ()
                     (with-demoted-errors "Error in a change hook: %S"
                       (apply #'run-hook-with-args hook arguments))))))
        (life-ls--keeping-view
         (lambda ()
           (life-ls--put seen)
           (run 'before-change-functions beg (+ beg (length seen)))
           (life-ls--put now)
           (run 'after-change-functions beg (+ beg (length now)) (length seen)))))
      (setf (life-ls--held-seen life-ls--held) nil))))

;;;; Saving

(defun life-ls--write-original (start end)
  "Have `write-region' write the user's text if START and END mean all of it.
This guards auto-saving, and packages that write the buffer themselves."
  (when-let* ((held life-ls--held)
              ((life-ls--held-beg held))
              ((not (life-ls--held-picture held)))
              ((or (null start) (and (eql start 1) (eql end (1+ (buffer-size)))))))
    (let ((text (life-ls--widened
                  (concat (buffer-substring (point-min) (life-ls--held-beg held))
                          (life-ls--held-original held)
                          (buffer-substring (life-ls--held-end held) (point-max)))))
          (coding buffer-file-coding-system)
          (multibyte enable-multibyte-characters))
      (set-buffer (generate-new-buffer " *life-ls original*" t))
      (set-buffer-multibyte multibyte)
      (setq buffer-file-coding-system coding)
      (setq-local write-region-post-annotation-function #'kill-buffer)
      (insert text)))
  nil)

(defun life-ls--uncover ()
  "Put the original back until `life-ls--cover', and tell the change hooks."
  (when (and (life-ls--held-beg life-ls--held) (not (life-ls--held-picture life-ls--held)))
    (let ((picture (life-ls--held-text))
          (inhibit-quit t))
      (life-ls--before-silent-change)
      (life-ls--put (life-ls--held-original life-ls--held))
      (setf (life-ls--held-picture life-ls--held) picture)
      (life-ls--publish))))

(defun life-ls--cover ()
  "Put back the picture that `life-ls--uncover' took away."
  (let ((inhibit-quit t))
    (life-ls--before-silent-change)
    (life-ls--put (life-ls--held-picture life-ls--held))
    (setf (life-ls--held-picture life-ls--held) nil)))

(defun life-ls--note-saved ()
  "Note that the buffer, with its original showing, is what is in its file."
  (setf (life-ls--held-clean life-ls--held) (life-ls--whole-text)))

;;;; Letting go

(defun life-ls--return-places ()
  "Put the markers, overlays, narrowing and point back on the original."
  (let* ((held life-ls--held)
         (beg (life-ls--held-beg held))
         (end (life-ls--held-end held)))
    (pcase-dolist (`(,marker . ,offset) (life-ls--held-places held))
      (when (and (eq (marker-buffer marker) (current-buffer)) (<= beg marker end))
        (set-marker marker (min end (+ beg offset)))))
    (pcase-dolist (`(,overlay ,from ,to) (life-ls--held-overlays held))
      ;; Of those that have gone, folds evaporated; others were deleted by their owners.
      (when (or (eq (overlay-buffer overlay) (current-buffer))
                (and (not (overlay-buffer overlay)) (overlay-get overlay 'invisible)))
        (move-overlay overlay from to (current-buffer))))
    (when (and (buffer-narrowed-p) (life-ls--held-restriction held))
      (widen)
      (apply #'narrow-to-region (life-ls--held-restriction held)))
    (goto-char (life-ls--held-point held))))

(defun life-ls--return-history ()
  "Put back the undo list and the modified flag, allowing for edits since."
  (let* ((held life-ls--held)
         (base (life-ls--held-base held))
         (now (life-ls--whole-text)))
    (setq buffer-undo-list (life-ls--held-undo-list held))
    (unless (or (eq buffer-undo-list t) (string= base now))
      (pcase-let ((`(,head . ,tail) (life-ls--common-ends base now)))
        (undo-boundary)
        (when (eq base (life-ls--held-clean held))
          (push (cons t (visited-file-modtime)) buffer-undo-list))
        (push (cons (substring base head (- (length base) tail)) (1+ head)) buffer-undo-list)
        (push (cons (1+ head) (1+ (- (length now) tail))) buffer-undo-list)
        (undo-boundary)))
    (when (and (buffer-modified-p) (equal now (life-ls--held-clean held)))
      (set-buffer-modified-p nil))))

(defun life-ls--let-go (ending)
  "Stop holding this buffer's text, and leave the region according to ENDING.
That is the original for `restore'.  For `keep' it is the picture, as an
ordinary change to the original.  For `leave' it is whatever it has now."
  (let* ((held life-ls--held)
         (drawn (life-ls--held-beg held))
         (picture (and drawn (eq ending 'keep)
                       (substring-no-properties
                        (or (life-ls--held-picture held) (life-ls--held-text)))))
         (inhibit-quit t))
    (remove-hook 'write-region-annotate-functions #'life-ls--write-original t)
    (cond ((not drawn))
          ((eq ending 'leave) (life-ls--publish))
          (t (life-ls--uncover)
             (life-ls--return-places)))
    (life-ls--return-history)
    (unwind-protect
        (when picture
          (undo-boundary)
          (life-ls--keeping-view
           (lambda ()
             (life-ls--widened
               (let ((inhibit-read-only t))
                 (goto-char (life-ls--held-beg held))
                 (delete-region (point) (life-ls--held-end held))
                 (insert picture)))))
          (undo-boundary))
      (setq life-ls--held nil))))

(provide 'life-ls-original)
;;; life-ls-original.el ends here
