;;; life-ls.el --- Conway's Life on the text of any buffer  -*- lexical-binding: t; -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1"))
;; Keywords: games
;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Mark a region of any file, type M-x life-ls, and hold `y' to watch it
;; disintegrate.  `q' gives the text back.  To make M-x life do the same:
;;
;;   (advice-add 'life :override #'life-ls)
;;
;; The Life itself is done by the life-ls program, which must be
;; installed.  See also `life-ls-canvas', `life-ls-workbench',
;; `life-ls-open' and `life-ls-recover'.

;;; Code:

(require 'life-ls-canvas)
(require 'life-ls-pattern-mode)
(require 'life-ls-recover)
(require 'life-ls-text)
(require 'life-ls-workbench)
(require 'rect)

(defcustom life-ls-rule nil
  "The rule of a new game, such as \"B36/S23\".
With nil it is Life, or what a pattern file says."
  :type '(choice (const :tag "Life" nil) string)
  :safe #'string-or-null-p
  :group 'life-ls)

(defcustom life-ls-edges 'infinite
  "What lies beyond the text of a new game."
  :type '(choice (const :tag "An infinite plane" infinite)
                 (const :tag "Dead cells" dead)
                 (const :tag "The opposite edge" wrap))
  :safe #'symbolp
  :group 'life-ls)

(defun life-ls--rectangle ()
  "Return the arguments that start a game on the marked rectangle."
  (let (columns)
    ;; This knows of corners that lie past the end of a line.
    (apply-on-rectangle (lambda (left right) (setq columns (vector left right)))
                        (region-beginning) (region-end))
    (list :range (life-ls--range (region-beginning) (region-end))
          :rectangle t :columns columns)))

(defun life-ls--screenful ()
  "Return the arguments that start a game on what the selected window has."
  (if (not (eq (current-buffer) (window-buffer)))
      (list :range (life-ls--range (point-min) (point-max)))
    (let* ((height (ceiling (window-screen-lines)))
           (beg (max (point-min) (window-start)))
           ;; A game truncates lines, and so has more of them on show.
           (truncate-lines t)
           (end (save-excursion (goto-char beg) (vertical-motion height) (point))))
      `(:range ,(life-ls--range beg end)
        ,@(and (= end (1+ (buffer-size))) (list :height height))))))

(defun life-ls--options ()
  "Return the arguments of a new game that come from options and the window."
  `(:width ,(max 1 (window-max-chars-per-line))
    ,@(and life-ls-rule (list :rule life-ls-rule))
    ,@(and (not (eq life-ls-edges 'infinite)) (list :edges (symbol-name life-ls-edges)))))

(defun life-ls--begin-on-copy (name text arguments &optional left)
  "Start a game on TEXT in a new buffer, whose name has NAME in it.
ARGUMENTS and LEFT are as for `life-ls--begin'.  Return the buffer."
  (let ((buffer (generate-new-buffer (format "*life: %s*" name)))
        (tabs tab-width))
    (with-current-buffer buffer
      (save-excursion (insert (substring-no-properties text)))
      (set-buffer-modified-p nil)
      (setq tab-width tabs buffer-undo-list nil life-ls--copy t)
      (unwind-protect (life-ls--begin arguments left)
        (unless life-ls--on (kill-buffer))))
    buffer))

(defun life-ls--show-copy (buffer &optional top)
  "Show BUFFER, a game's copy, with the line number TOP at the top."
  (when (buffer-live-p buffer)
    (pop-to-buffer-same-window buffer)
    (goto-char (point-min))
    (forward-line (1- (or top 1)))
    (set-window-start nil (point))
    (life-ls--show-prompt)))

(defun life-ls--needs-copy-p ()
  "Return non-nil if a game cannot safely be played in this buffer itself."
  (or buffer-read-only (buffer-base-buffer) (get-buffer-process (current-buffer))))

;;;###autoload
(defun life-ls (&rest _)
  "Play Life on the region, the rectangle, or else the text in the window.
Each printing character becomes a live cell.  In a paused game, resume.

\\<life-ls-prompt-map>\\[life-ls-step] steps, \\[life-ls-play] plays, \
\\[life-ls-pause] pauses for editing, \\[life-ls-restore] gives the text back,
and \\[life-ls-help] lists the other keys.  A read-only buffer plays on a copy."
  (interactive)
  (life-ls--notice-exit)
  (cond
   (life-ls--on (life-ls--resume))
   (life-ls--game (user-error "This buffer already shows a game"))
   ((minibufferp) (user-error "Life cannot be played in the minibuffer"))
   (t
    (let* ((arguments (append (cond ((not (use-region-p)) (life-ls--screenful))
                                    (rectangle-mark-mode (life-ls--rectangle))
                                    (t (list :range (life-ls--range (region-beginning)
                                                                    (region-end)))))
                              (life-ls--options)))
           (left (elt (plist-get arguments :columns) 0)))
      (deactivate-mark)
      (if (life-ls--needs-copy-p)
          (life-ls--show-copy
           (life-ls--begin-on-copy (buffer-name) (life-ls--whole-text) arguments left)
           (and (eq (current-buffer) (window-buffer)) (line-number-at-pos (window-start) t)))
        (life-ls--begin arguments left))))))

;;;; Patterns in files

(defun life-ls--play-pattern (parameters)
  "Play the pattern in the PARAMETERS of the notification \"life/open\"."
  (let ((text (string-replace "\r\n" "\n" (plist-get parameters :text))))
    (if (eq (plist-get parameters :canvas) t)
        (life-ls--canvas-create (list :pattern text))
      (life-ls--show-copy
       (life-ls--begin-on-copy "pattern" text
                               (list :width (max 1 (window-max-chars-per-line))
                                     :height (floor (window-screen-lines))))))))

(defun life-ls--opened (method parameters)
  "Play the pattern in PARAMETERS, if METHOD is the notification for that."
  (when (eq method 'life/open)
    (life-ls--soon #'life-ls--play-pattern parameters)))

(add-hook 'life-ls--notification-functions #'life-ls--opened)

;;;###autoload
(defun life-ls-open (&optional canvas)
  "Play the pattern at point in a buffer of its own, and leave this one alone.
That is the whole of a pattern file, or a pattern in a Markdown or Org
block or a comment.  With the prefix argument CANVAS, use the canvas."
  (interactive "P")
  (life-ls--with-document
    (life-ls--request :workspace/executeCommand
                      (life-ls--command "life.open" life-ls--uri
                                        :position (life-ls--position (point))
                                        :canvas (life-ls--boolean canvas)))))

(provide 'life-ls)
;;; life-ls.el ends here
