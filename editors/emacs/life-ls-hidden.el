;;; life-ls-hidden.el --- Text that the screen does not show  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Folds and links hide text, and a `display' property can stand in for it.

;;; Code:

(defun life-ls--shown-instead (beg end)
  "Return (TEXT NEXT), where the screen has TEXT for what lies from BEG to NEXT.
The text at BEG is hidden or has a string to display.  NEXT is at most END."
  (if-let* ((hidden (invisible-p beg)))
      (progn (while (and (< beg end) (invisible-p beg))
               (setq beg (next-char-property-change beg end)))
             (list (if (eq hidden t) "" "...") beg))
    (list (substring-no-properties (get-char-property beg 'display))
          (next-single-char-property-change beg 'display nil end))))

(defun life-ls--hidden-text-p (beg end)
  "Return non-nil if any text from BEG to END is hidden, or shown as other text."
  (while (and (< beg end) (not (invisible-p beg)) (not (stringp (get-char-property beg 'display))))
    (setq beg (next-char-property-change beg end)))
  (< beg end))

(provide 'life-ls-hidden)
;;; life-ls-hidden.el ends here
