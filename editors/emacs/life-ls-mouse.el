;;; life-ls-mouse.el --- Follow the mouse through a click or a drag  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The text game and the canvas draw with the same gestures.

;;; Code:

(require 'cl-lib)

(defconst life-ls--mouse-modifiers '(() (control) (shift) (meta) (super))
  "The modifiers that a button may have: none to draw, any one to kill.")

(defun life-ls--bind-mouse (map command)
  "Bind a press of the first button in MAP, with any modifier, to COMMAND."
  (dolist (modifiers life-ls--mouse-modifiers)
    (define-key map (vector (append modifiers '(down-mouse-1))) command)
    (dolist (release '(mouse-1 drag-mouse-1))
      (define-key map (vector (append modifiers (list release))) #'ignore))))

(defun life-ls--killing-p (event)
  "Return non-nil if the mouse EVENT has a modifier."
  (cl-intersection (event-modifiers event) (apply #'append life-ls--mouse-modifiers)))

(defun life-ls--follow-mouse (event locate stroke)
  "Follow the mouse from the press EVENT until its button is let go.
LOCATE turns a mouse position into a place, or nil.  STROKE is called
with two places for the press, and for each move from one to the next.
Both are called with the window of EVENT selected."
  (let* ((window (posn-window (event-start event)))
         (tracking track-mouse)
         (fine mouse-fine-grained-tracking)
         (map (make-sparse-keymap))
         (last nil)
         (visit (lambda (event)
                  (let ((position (event-end event)))
                    (when (and (eq (posn-window position) window) (not (posn-area position)))
                      (with-selected-window window
                        (let ((place (funcall locate position)))
                          (when (and place (not (equal place last)))
                            (funcall stroke (or last place) place)
                            (setq last place))))))))
         (move (lambda (event) (interactive "e") (funcall visit event))))
    (select-window window)
    (funcall visit event)
    (define-key map [mouse-movement] move)
    ;; A terminal may report no moves, only where the drag ended.
    (dolist (modifiers life-ls--mouse-modifiers)
      (dolist (release '(drag-mouse-1 drag-mouse-2 drag-mouse-3))
        (define-key map (vector (append modifiers (list release))) move)))
    ;; Without the finer tracking, a whole image counts as one place.
    (setq track-mouse 'dragging
          mouse-fine-grained-tracking t)
    (set-transient-map map
                       (lambda () (mouse-movement-p last-input-event))
                       (lambda ()
                         (setq track-mouse tracking
                               mouse-fine-grained-tracking fine)))))

(defun life-ls--mouse-column (position)
  "Return the screen column of the mouse POSITION, past the line's end too."
  (+ (car (posn-col-row position))
     (window-hscroll)
     (- (round (line-number-display-width 'columns)))))

(provide 'life-ls-mouse)
;;; life-ls-mouse.el ends here
