;;; life-ls-mouse.el --- Follow the mouse through a click or a drag  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The daemon decides what a gesture does, and fills in between its places.

;;; Code:

(require 'life-ls)

(defconst life-ls--mouse-modifiers
  '((control . "ctrl") (shift . "shift") (meta . "alt") (super . "meta"))
  "The modifiers that a button may have, each with the daemon's name for it.")

(defvar-local life-ls--locate-function #'life-ls--mouse-cell
  "The function that turns a mouse position into the daemon's [X Y], or nil.")

(defun life-ls--mouse-cell (position)
  "Return the cell under the mouse POSITION, if that is in the picture."
  (when-let* ((point (posn-point position))
              (beg (overlay-start life-ls--picture))
              ;; Text scaling widens the characters, but not the unit of scrolling.
              (x (+ (car (posn-x-y position)) (* (window-hscroll) (frame-char-width))))
              (column (floor (- x (line-number-display-width t)) (window-font-width))))
    (pcase-let ((`[,left ,right] (or life-ls--columns (vector 0 most-positive-fixnum)))
                (end (overlay-end life-ls--picture))
                (row (- (plist-get (life-ls--position point) :line)
                        (plist-get (life-ls--position beg) :line))))
      (goto-char point)
      (and (>= row 0) (<= (line-beginning-position) (if life-ls--columns end (1- end)))
           (<= left column (1- right))
           (vector (- column left) row)))))

(defun life-ls--mouse-input (window position input)
  "Give the game in WINDOW the INPUT, with the place of the mouse POSITION.
Return nil if that is no place in its picture."
  (when (and (eq (posn-window position) window) (not (posn-area position)))
    (with-selected-window window
      (when-let* ((life-ls--game)
                  (at (save-excursion (funcall life-ls--locate-function position))))
        (life-ls--input `(,@input :at ,at))))))

(defun life-ls--follow-mouse (window)
  "Report each move of the mouse in WINDOW until its button is let go."
  (let ((tracking track-mouse)
        (fine mouse-fine-grained-tracking)
        (buffer (window-buffer window))
        (map (make-sparse-keymap))
        (move (lambda (event)
                (interactive "e")
                (life-ls--mouse-input window (event-end event) '(:type "drag"))
                (unless (mouse-movement-p event) (life-ls--release (window-buffer window))))))
    (define-key map [mouse-movement] move)
    ;; A terminal may report no moves, only where the drag ended.
    (dolist (modifiers (cons nil (mapcar (lambda (it) (list (car it))) life-ls--mouse-modifiers)))
      (dolist (release '(drag-mouse-1 drag-mouse-2 drag-mouse-3))
        (define-key map (vector `(,@modifiers ,release)) move))
      (define-key map (vector `(,@modifiers mouse-1)) #'ignore))
    ;; Without the finer tracking, a whole image counts as one place.
    (setq track-mouse 'dragging
          mouse-fine-grained-tracking t)
    (set-transient-map map
                       (lambda () (mouse-movement-p last-input-event))
                       (lambda ()
                         (setq track-mouse tracking
                               mouse-fine-grained-tracking fine)
                         (unless (eq this-command move) (life-ls--release buffer))))))

(defun life-ls--release (buffer)
  "Tell the game in BUFFER, if it is still on, that the button has been let go."
  (when (and (buffer-live-p buffer) (buffer-local-value 'life-ls--game buffer))
    (with-current-buffer buffer (life-ls--input '(:type "release")))))

(defun life-ls--press (event)
  "Begin the gesture of the press EVENT: draw, kill with a modifier, or pan."
  (interactive "e")
  (let ((window (posn-window (event-start event)))
        (modifiers (mapcar (lambda (modifier) (cdr (assq modifier life-ls--mouse-modifiers)))
                           (event-modifiers event))))
    (select-window window)
    (or (life-ls--mouse-input
         window (event-start event)
         (list :type "press" :modifiers (vconcat (remq nil modifiers))
               :button (pcase (event-basic-type event)
                         ('mouse-2 "middle") ('mouse-3 "right") (_ "left"))))
        (when life-ls--on (posn-set-point (event-start event))))
    (life-ls--follow-mouse window)))

(provide 'life-ls-mouse)
;;; life-ls-mouse.el ends here
