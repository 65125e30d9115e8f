;;; life-ls-pause.el --- Pause a game, and edit its picture  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The picture is marked, and Overwrite mode is on while point is in it.
;; In a copy, the rest of the text cannot be edited.

;;; Code:

(require 'life-ls-changes)
(require 'life-ls-commands)

(defface life-ls-paused
  '((((min-colors 88) (background dark)) :background "#303048" :extend t)
    (((min-colors 88) (background light)) :background "#e8e8fc" :extend t)
    (t :inherit secondary-selection))
  "Face for a paused picture.  With no foreground, the cells keep their colours."
  :group 'life-ls)

(defvar-local life-ls--marks nil
  "The overlays on the picture: one for whole lines, or one a row of a rectangle.")

(defvar-local life-ls--overwriting nil
  "Non-nil if point was in the picture after the last command.")

(defvar-local life-ls--pause-hook nil
  "Hook run when this buffer's game has been paused.")

(defvar life-ls--cell-map (life-ls--keymap life-ls--menu-map '((life-ls--type-cell "*" "SPC")))
  "The keys that apply while point is in a paused picture.")

(defvar life-ls--picture-map (make-composed-keymap (list life-ls--cell-map life-ls--mouse-map))
  "The keys and buttons of a paused picture's text.")

(defun life-ls--type-cell (count)
  "Type the last key COUNT times, with none of the major mode's cleverness."
  (interactive "p")
  (let ((post-self-insert-hook nil) (auto-fill-function nil) (abbrev-mode nil))
    (self-insert-command count)))

(defun life-ls--editable-spans ()
  "Return the stretches of the picture that hold cells, each as (BEG . END)."
  (let ((beg (overlay-start life-ls--picture))
        (end (overlay-end life-ls--picture)))
    (life-ls--widened
      (if (not life-ls--columns)
          (list (cons beg (if (and (< beg end) (eq (char-before end) ?\n)) (1- end) end)))
        (goto-char beg)
        (cl-loop collect (cons (progn (move-to-column (aref life-ls--columns 0)) (point))
                               (progn (move-to-column (aref life-ls--columns 1)) (point)))
                 while (and (search-forward "\n" nil t) (<= (point) end)))))))

(defun life-ls--mark-span (beg end)
  "Return an overlay to mark the cells from BEG to END, with their keys."
  (let* ((lines (and (not life-ls--columns) (eq (char-after end) ?\n)))
         ;; On the last line's end, the face reaches across the window.
         (mark (make-overlay beg (if lines (1+ end) end) nil nil (not lines))))
    (overlay-put mark 'face 'life-ls-paused)
    (overlay-put mark 'keymap life-ls--picture-map)
    (overlay-put mark 'priority 1)
    (when life-ls--columns
      (goto-char end)
      (pcase-let* ((`[,left ,right] life-ls--columns)
                   (from (max left (current-column))))
        (when (< from right)
          (overlay-put mark 'after-string
                       (propertize (concat (make-string (- from (current-column)) ?\s)
                                           (propertize (make-string (- right from) ?\s)
                                                       'face 'life-ls-paused))
                                   'cursor t)))))
    mark))

(defun life-ls--protect-all-but (spans)
  "Make this buffer's text read-only, except in SPANS."
  (add-text-properties (point-min) (point-max) '(read-only "Only the picture can be edited"
                                                 rear-nonsticky nil front-sticky nil))
  (put-text-property 1 (min 2 (point-max)) 'front-sticky (and (> (caar spans) 1) '(read-only)))
  (pcase-dolist (`(,beg . ,end) spans)
    (remove-text-properties beg end '(read-only nil))
    (put-text-property (max 1 (1- beg)) beg 'rear-nonsticky t)))

(defun life-ls--mark-picture (&optional _result)
  "Mark the picture where it now lies."
  (mapc #'delete-overlay life-ls--marks)
  (let ((spans (life-ls--editable-spans)))
    (life-ls--silently
     (lambda ()
       ;; Only asterisks can be edited, whatever the look.
       (dolist (span spans) (remove-text-properties (car span) (cdr span) '(display nil)))
       (setq life-ls--marks
             (mapcar (lambda (span) (life-ls--mark-span (car span) (cdr span))) spans))
       (when life-ls--source (life-ls--protect-all-but spans))))))

(defun life-ls--in-picture-p ()
  "Return non-nil if point is where a cell can be typed."
  (seq-some (lambda (span) (<= (car span) (point) (cdr span))) (life-ls--editable-spans)))

(defun life-ls--overwrite-in-picture ()
  "Have Overwrite mode on in the picture, and elsewhere as the user had it."
  (let ((inside (life-ls--in-picture-p)))
    ;; The end of a row has no text to carry the keys.
    (overlay-put life-ls--keys-overlay 'keymap (if inside life-ls--cell-map life-ls--menu-map))
    (when (or inside life-ls--overwriting)
      (setq overwrite-mode
            (if inside 'overwrite-mode-textual (nth 2 (assq 'overwrite-mode life-ls--borrowed))))
      (force-mode-line-update))
    (setq life-ls--overwriting inside)))

(defun life-ls--pause-prompt ()
  "Return what to do in a pause, and how to leave it."
  (substitute-command-keys "Paused: type * and SPC to edit.  \\[life-ls] resumes, and then q quits"))

(defun life-ls--show-pause-prompt ()
  "Show the prompt of the pause, while point is in the picture."
  (when (and life-ls--overwriting (not prefix-arg) (eq (current-buffer) (window-buffer)))
    (life-ls--echo (life-ls--pause-prompt))))

(defun life-ls--unpause ()
  "Take away what `life-ls-pause' put on this buffer."
  (mapc #'delete-overlay life-ls--marks)
  (remove-hook 'life-ls--result-functions #'life-ls--mark-picture t)
  (remove-hook 'post-command-hook #'life-ls--show-pause-prompt t)
  (remove-hook 'post-command-hook #'life-ls--overwrite-in-picture t))

(defun life-ls-pause ()
  "Pause the game, and edit its picture in Overwrite mode."
  (interactive)
  (life-ls--halt (life-ls--text-game))
  (when life-ls--game
    (setq life-ls--prompting nil buffer-read-only nil life-ls--overwriting t
          cursor-type (nth 2 (assq 'cursor-type life-ls--borrowed)))
    ;; Evil would keep the cursor from the dead cells past the end of a line.
    (when (boundp 'evil-move-beyond-eol) (life-ls--borrow 'evil-move-beyond-eol t))
    (run-hooks 'life-ls--pause-hook)
    (life-ls--track-changes)
    (life-ls--mark-picture)
    (unless (life-ls--in-picture-p)
      (goto-char (overlay-start (car life-ls--marks))))
    (life-ls--overwrite-in-picture)
    (add-hook 'life-ls--result-functions #'life-ls--mark-picture 90 t)
    (add-hook 'post-command-hook #'life-ls--overwrite-in-picture 90 t)
    (add-hook 'post-command-hook #'life-ls--show-pause-prompt 91 t)
    ;; A held `n' would fill the picture's row, and run on past its edge.
    (life-ls--ignore-late-keys '(keymap (?n . life-ls-pause)))
    (message "%s" (life-ls--pause-prompt))))

(defun life-ls--return-to (copy)
  "Select COPY, which is of this buffer, and have it come back to the present view."
  (life-ls--take-selection)
  (let ((view (list (copy-marker (window-start)) (point-marker) (window-hscroll))))
    (pop-to-buffer copy '((display-buffer-reuse-window display-buffer-same-window)))
    (setq life-ls--source-view view)))

(defun life-ls--resume (&optional copy reason)
  "Take the game of this buffer, or of its COPY, back to its prompt.
If the game is over, say so, with the REASON if there is one."
  (when copy (life-ls--return-to copy))
  (life-ls--unpause)
  (life-ls--go-to-prompt)
  (if life-ls--game
      (life-ls--act "halt")
    (message "%s.  Type q to go back to your text" (or reason "This game is over"))))

(provide 'life-ls-pause)
;;; life-ls-pause.el ends here
