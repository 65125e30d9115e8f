;;; life-ls-region.el --- The region or rectangle that a game starts on  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Evil keeps its visual selection apart from the region, so it is asked too.

;;; Code:

(require 'life-ls)
(require 'rect)

(defvar-local life-ls--prefix-lengths nil
  "For each row of a copy with a rectangle, the length of its line or wrap prefix.")

(defun life-ls--take-selection ()
  "Deselect the region, and return it as (BEG END COLUMNS), or nil if empty.
COLUMNS is [LEFT RIGHT] for a rectangle.  Otherwise it is whole lines."
  (let ((visual (eq (bound-and-true-p evil-state) 'visual)) columns)
    (when (or visual (use-region-p))
      (let ((beg (if visual (+ (bound-and-true-p evil-visual-beginning)) (region-beginning)))
            (end (if visual (+ (bound-and-true-p evil-visual-end)) (region-end))))
        (when (if visual (eq (bound-and-true-p evil-visual-selection) 'block) rectangle-mark-mode)
          ;; This knows of corners that lie past the end of a line.
          (apply-on-rectangle (lambda (left right) (setq columns (vector left right))) beg end))
        (if (and visual (fboundp 'evil-exit-visual-state))
            (evil-exit-visual-state)
          (deactivate-mark))
        (save-excursion
          (if columns
              (list beg end columns)
            (list (progn (goto-char beg) (forward-line 0) (point))
                  (progn (goto-char end) (forward-line (if (bolp) 0 1)) (point))
                  nil)))))))

(defun life-ls--corner-columns (beg end)
  "Return the columns of BEG and END as [LEFT RIGHT]."
  (vconcat (sort (mapcar (lambda (point) (save-excursion (goto-char point) (current-column)))
                         (list beg end))
                 #'<)))

(defun life-ls--columns-in-copy (columns beg end from to)
  "Return the COLUMNS of the rectangle from BEG to END, as this copy has them.
Here it lies from FROM to TO.  Wrapping or a prefix may have moved a corner."
  (let ((starts (butlast life-ls--source-rows)))
    (setq life-ls--prefix-lengths
          (with-current-buffer life-ls--source
            (mapcar (lambda (start) (length (life-ls--shown-text start start))) starts))))
  (let ((here (life-ls--corner-columns from to)))
    (if (equal here (with-current-buffer life-ls--source (life-ls--corner-columns beg end)))
        columns
      here)))

(provide 'life-ls-region)
;;; life-ls-region.el ends here
