;;; life-ls-canvas.el --- A game as pixels, drawn on with the mouse  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The daemon keeps the view and renders it: a PNG for a graphical
;; frame, Braille for a terminal.  This file paints that and sends keys
;; and clicks back.

;;; Code:

(require 'color)
(require 'life-ls-commands)
(require 'life-ls-menu)
(require 'life-ls-mouse)

(declare-function image-flush "image.c")

(defvar-local life-ls--view nil
  "The daemon's last reply about this canvas.")

(defvar-local life-ls--image nil
  "The image that this canvas shows, in a graphical frame.")

(defvar-local life-ls--canvas-owns-game nil
  "Non-nil if this canvas's game has no text, and ends with the canvas.")

(defvar life-ls--canvas-count 0
  "The number of games that have been made for canvases.")

;;;; Painting

(defun life-ls--graphic-p (window)
  "Return non-nil if WINDOW can show the canvas as an image."
  (and (display-images-p (window-frame window)) (image-type-available-p 'png)))

(defun life-ls--canvas-window ()
  "Return the window whose size this canvas takes, if it is on show."
  (get-buffer-window nil 'visible))

(defun life-ls--window-size (window)
  "Return the size of the picture that fills WINDOW, as (WIDTH HEIGHT)."
  (mapcar (lambda (pixels) (max 1 (min 8192 pixels)))
          (if (life-ls--graphic-p window)
              (list (window-body-width window t) (window-body-height window t))
            (list (* 2 (1- (window-body-width window))) (* 4 (window-body-height window))))))

(defun life-ls--colors (frame)
  "Return the colours of a canvas on FRAME, from the theme."
  (cl-flet ((rgb (name) (color-name-to-rgb name frame))
            (hex (rgb) (apply #'color-rgb-to-hex (append rgb '(2)))))
    (let ((background (rgb (face-background 'default frame)))
          (live (rgb (face-foreground 'life-ls-cell frame 'default)))
          (born (rgb (face-foreground (if life-ls-highlight-births 'life-ls-born 'life-ls-cell)
                                      frame 'default))))
      (list :background (hex background) :live (hex live) :born (hex born)
            :grid (hex (cl-mapcar (lambda (back fore) (+ (* 0.9 back) (* 0.1 fore)))
                                  background (rgb (face-foreground 'default frame))))))))

(defun life-ls--show-picture (picture window)
  "Fill this buffer with PICTURE, which the daemon made for WINDOW."
  (with-silent-modifications
    (erase-buffer)
    (when life-ls--image
      (image-flush life-ls--image t))
    (setq life-ls--image
          (and (life-ls--graphic-p window)
               (create-image (base64-decode-string picture) 'png t :scale 1 :ascent 100)))
    (insert (if life-ls--image
                (propertize " " 'display life-ls--image 'pointer 'arrow)
              (propertize (string-remove-suffix "\n" picture) 'face 'life-ls-cell)))
    (goto-char (point-min))
    (set-window-point window (point-min))
    (set-window-start window (point-min) t)))

(defun life-ls--paint (&optional _result)
  "Paint this canvas."
  (when-let* ((game life-ls--game)
              (window (life-ls--canvas-window)))
    (let* ((size (life-ls--window-size window))
           (call (life-ls--call
                  :life/canvas
                  `(:uri ,(life-ls--game-uri game) :width ,(car size) :height ,(cadr size)
                    ,@(if (life-ls--graphic-p window)
                          (list :colors (life-ls--colors (window-frame window)))
                        (list :format "braille"))))))
      (life-ls--wait call 10)
      (cond ((not (and (eq game life-ls--game) (window-live-p window))))
            ((life-ls--call-result call)
             (setq life-ls--view (life-ls--call-result call))
             (life-ls--show-picture (plist-get life-ls--view :image) window)
             (force-mode-line-update))
            ((life-ls--call-code call) (message "%s" (life-ls--call-message call)))))))

(defun life-ls--repaint (buffer)
  "Paint the canvas in BUFFER again."
  (when (buffer-live-p buffer)
    (with-current-buffer buffer (life-ls--paint))))

(defun life-ls--canvas-resized (window)
  "Paint the canvas in WINDOW again, since its size has changed."
  (life-ls--later 0 #'life-ls--repaint (window-buffer window)))

;;;; The header line and the mode line

(defun life-ls--plot (populations width)
  "Return the last WIDTH of POPULATIONS as a line of block characters."
  (when-let* ((counts (mapcar (lambda (count) (if (stringp count) (string-to-number count) count))
                              (last (append populations nil) width))))
    (let ((least (apply #'min counts))
          (most (apply #'max counts)))
      (concat (mapcar (lambda (count) (+ ?▁ (/ (* 7 (- count least)) (max 1 (- most least)))))
                      counts)))))

(defun life-ls--canvas-status ()
  "Return the counts and the plot, for the mode line."
  (when-let* ((message (plist-get (plist-get life-ls--view :status) :message)))
    (list " " (string-replace "%" "%%" message) "  "
          (propertize (or (life-ls--plot (plist-get life-ls--view :populations)
                                         (max 8 (min 40 (- (window-width) (length message) 4))))
                          "")
                      'face 'life-ls-cell))))

(defun life-ls--button (label command)
  "Return a button for the header line, with LABEL, that does COMMAND."
  (let ((map (make-sparse-keymap)))
    (define-key map [header-line down-mouse-1] #'ignore)
    (define-key map [header-line mouse-1]
                (lambda (event)
                  (interactive "e")
                  (select-window (posn-window (event-start event)))
                  (call-interactively command)))
    (list " " (propertize (concat " " label " ") 'keymap map
                          'face 'help-key-binding 'mouse-face 'highlight
                          'help-echo (format "Key: \\<life-ls-canvas-mode-map>\\[%s]" command)))))

(defun life-ls--canvas-header ()
  "Return the buttons, the scale, the speed and the rule, for the header line."
  (if (not life-ls--game)
      " The game is over.  Type q to close"
    (list (mapcar (lambda (button) (apply #'life-ls--button button))
                  `(("Back" life-ls-step-back) ("Step" life-ls-step)
                    (,(if (life-ls--playing-p) "Halt" "Play") life-ls-play)
                    ("Fit" life-ls-canvas-fit) ("In" life-ls-canvas-zoom-in)
                    ("Out" life-ls-canvas-zoom-out) ("Stamp" life-ls-canvas-stamp)
                    ("Help" life-ls-canvas-help)))
          (propertize (format "  %s · %s · %s" (plist-get life-ls--view :scale)
                              (life-ls--speed-label)
                              (plist-get (plist-get life-ls--view :status) :rule))
                      'face 'shadow))))

;;;; The view

(defun life-ls--pixel (position)
  "Return the pixel of the picture under the mouse POSITION, as [X Y]."
  (pcase-let ((`(,x . ,y) (posn-x-y position)))
    (if life-ls--image
        (vector x y)
      (vector (* 2 x) (+ 1 (* 4 y))))))

(defun life-ls--zoom (doublings)
  "Zoom in by DOUBLINGS, about the mouse if its wheel did this."
  (let ((position (and (consp last-command-event) (event-start last-command-event))))
    (unless (and position (windowp (posn-window position))
                 (life-ls--mouse-input (posn-window position) position
                                       (list :type "wheel" :notches (- doublings))))
      (life-ls--act (if (< doublings 0) "zoomOut" "zoomIn") (abs doublings)))))

(defun life-ls-canvas-zoom-in (&optional times)
  "Double the size of the cells, once or that many TIMES."
  (interactive "p" life-ls-canvas-mode)
  (life-ls--zoom (or times 1)))

(defun life-ls-canvas-zoom-out (&optional times)
  "Halve the size of the cells, once or that many TIMES."
  (interactive "p" life-ls-canvas-mode)
  (life-ls--zoom (- (or times 1))))

(defun life-ls-canvas-cell-size (pixels)
  "Make each cell that many PIXELS wide: 1, 2, 4, 8 or 16."
  (interactive (list (string-to-number
                      (completing-read "Pixels for a cell: " '("1" "2" "4" "8" "16") nil t)))
               life-ls-canvas-mode)
  (life-ls--act "cellSize" pixels))

(defun life-ls-canvas-fit ()
  "Show the whole population."
  (interactive nil life-ls-canvas-mode)
  (life-ls--act "fit"))

(defun life-ls-canvas-pan (right down)
  "Move the view RIGHT and DOWN, in eighths of its size.
Interactively, move it the way of the arrow key."
  (interactive (let ((steps (prefix-numeric-value current-prefix-arg)))
                 (pcase (event-basic-type last-command-event)
                   ((or 'left ?h) (list (- steps) 0))
                   ((or 'up ?k) (list 0 (- steps)))
                   ((or 'down ?j) (list 0 steps))
                   (_ (list steps 0))))
               life-ls-canvas-mode)
  (unless (zerop right) (life-ls--act (if (< right 0) "panLeft" "panRight") (abs right)))
  (unless (zerop down) (life-ls--act (if (< down 0) "panUp" "panDown") (abs down))))

;;;; Changing and saving the universe

(defun life-ls--read-pattern ()
  "Ask for the name or the apgcode of a pattern."
  (life-ls--connect)
  (let* ((patterns (mapcar (lambda (pattern)
                             (cons (plist-get pattern :name) (plist-get pattern :description)))
                           (life-ls--request :life/patterns (make-hash-table) 10)))
         (completion-ignore-case t)
         (completion-extra-properties
          (list :annotation-function (lambda (name) (concat "  " (cdr (assoc name patterns)))))))
    (completing-read "Pattern (name or apgcode): " patterns)))

(defun life-ls-canvas-stamp (pattern)
  "Add PATTERN, a name or an apgcode, in the middle of the view."
  (interactive (list (life-ls--read-pattern)) life-ls-canvas-mode)
  (life-ls--run (life-ls--current-game) "life.stamp" :pattern pattern))

(defun life-ls-canvas-save (file)
  "Save the universe in FILE, in the format that its extension names."
  (interactive
   (list (life-ls--confirm-file (read-file-name "Save as (.rle, .cells, .lif, .mc or .l): ")))
   life-ls-canvas-mode)
  (when (file-remote-p file)
    (user-error "The daemon cannot write a remote file: copy the RLE and yank it there"))
  (life-ls--request :life/save (list :uri (life-ls--game-uri (life-ls--current-game))
                                     :path (expand-file-name file)))
  (message "Wrote %s" file))

;;;; The mode

(defun life-ls-canvas-help ()
  "Explain the canvas and its keys."
  (interactive nil life-ls-canvas-mode)
  (life-ls--show-help "\\<life-ls-canvas-mode-map>\
The canvas is a window on an infinite universe.  A click or a drag makes
cells live, and with Control, Shift or Meta kills them.  The wheel zooms,
and a drag with another button pans.  In a terminal, the mouse needs
`xterm-mouse-mode'.

\\[life-ls-step] \\[life-ls-step-back]\tstep, step back; hold them, or type a number first
\\[life-ls-play]\tplay or halt
\\[life-ls-faster] \\[life-ls-slower]\tfaster, slower
arrows\tpan
\\[life-ls-canvas-zoom-in] \\[life-ls-canvas-zoom-out]\tzoom in, zoom out
\\[life-ls-canvas-cell-size]\tset the size of a cell
\\[life-ls-canvas-fit]\tfit the whole population
\\[life-ls-canvas-stamp]\tstamp a pattern
\\[life-ls-set-rule]\tset the rule
\\[life-ls-erase]\terase all cells, those out of view too
\\[life-ls-canvas-save]\tsave as a pattern file
\\[life-ls-copy-rle]\tcopy as RLE
\\[life-ls-workbench]\tcarry the game into the workbench
\\[life-ls-about]\tabout life-ls
\\[life-ls-canvas-quit]\tclose the canvas
"))

(defun life-ls-canvas-quit ()
  "Close the canvas.
A game that also has text goes on there."
  (interactive nil life-ls-canvas-mode)
  (let ((inhibit-quit t)
        (text (and life-ls--game (car (remq (current-buffer) (life-ls--game-buffers life-ls--game))))))
    (quit-window t)
    ;; Emacs may have selected the user's own buffer, where the game's next keys would land.
    (when (buffer-live-p text)
      (pop-to-buffer text '((display-buffer-reuse-window display-buffer-same-window))))
    (unless (buffer-local-value 'life-ls--prompting (window-buffer))
      (life-ls--ignore-late-keys life-ls-canvas-mode-map))))

(defvar life-ls--canvas-keys
  (let ((map (make-sparse-keymap)))
    (set-keymap-parent map (make-composed-keymap life-ls--mouse-map life-ls-game-map))
    (dolist (key '([down-mouse-2] [down-mouse-3]))
      (define-key map key #'life-ls--press))
    (dolist (key '([mouse-2] [mouse-3] [drag-mouse-2] [drag-mouse-3]))
      (define-key map key #'ignore))
    (dolist (key '("h" "j" "k" "l" [left] [right] [up] [down]))
      (define-key map key #'life-ls-canvas-pan))
    (dolist (key '([mouse-4] [wheel-up] "i"))
      (define-key map key #'life-ls-canvas-zoom-in))
    (dolist (key '([mouse-5] [wheel-down] "x" "o"))
      (define-key map key #'life-ls-canvas-zoom-out))
    (define-key map "z" #'life-ls-canvas-cell-size)
    (define-key map "f" #'life-ls-canvas-fit)
    (define-key map "s" #'life-ls-canvas-stamp)
    (define-key map [remap save-buffer] #'life-ls-canvas-save)
    (define-key map "v" #'life-ls-canvas-save)
    (define-key map "S" #'life-ls-canvas-save)
    (define-key map "a" #'life-ls-about)
    (define-key map "?" #'life-ls-canvas-help)
    (define-key map "q" #'life-ls-canvas-quit)
    (easy-menu-define nil map "The menu of a canvas."
      `("Life"
        ,@life-ls--game-menu
        ["Stamp Pattern..." life-ls-canvas-stamp]
        ["Save As..." life-ls-canvas-save]
        "--"
        ("Cell Size"
         ,@(mapcar (lambda (pixels)
                     `[,(format "%d × %d" pixels pixels) (life-ls-canvas-cell-size ,pixels)
                       :style radio :selected (cl-equalp (plist-get life-ls--view :cellSize) ,pixels)])
                   '(1 2 4 8 16)))
        ["Zoom In" life-ls-canvas-zoom-in]
        ["Zoom Out" life-ls-canvas-zoom-out]
        ["Fit" life-ls-canvas-fit]
        "--"
        ["Help" life-ls-canvas-help]
        ["About" life-ls-about]
        ["Quit" life-ls-canvas-quit]))
    map)
  "The keys of a canvas.")

(set-keymap-parent life-ls-canvas-mode-map life-ls--canvas-keys)

(defun life-ls--canvas-part (&optional _reason)
  "Take this canvas out of its game, and end a game that is its own."
  (when-let* ((game life-ls--game))
    (life-ls--part)
    (force-mode-line-update)
    (when life-ls--canvas-owns-game
      (life-ls--call :workspace/executeCommand
                     (life-ls--command "life.restore" (life-ls--game-uri game))))))

(define-derived-mode life-ls-canvas-mode special-mode "Life Canvas"
  "Major mode for a game of Life drawn as pixels.

\\{life-ls-canvas-mode-map}"
  :interactive nil
  ;; A global mode turns them on after this mode's body has run.
  :after-hook (setq display-line-numbers nil)
  (buffer-disable-undo)
  (life-ls--take-keys life-ls-canvas-mode-map)
  (setq life-ls--surface "canvas"
        life-ls--locate-function #'life-ls--pixel
        cursor-type nil
        truncate-lines t
        header-line-format '(:eval (life-ls--canvas-header))
        mode-line-format '(:eval (life-ls--canvas-status)))
  (setq-local auto-hscroll-mode nil
              left-fringe-width 0
              right-fringe-width 0
              vertical-scroll-bar nil
              line-spacing nil)
  (add-hook 'life-ls--result-functions #'life-ls--paint nil t)
  (add-hook 'life-ls--lost-functions #'life-ls--canvas-part nil t)
  (add-hook 'window-size-change-functions #'life-ls--canvas-resized nil t)
  (add-hook 'change-major-mode-hook #'life-ls--canvas-part nil t)
  (add-hook 'kill-buffer-hook #'life-ls--canvas-part nil t))

(defun life-ls--canvas-show (game &optional own)
  "Select the canvas of GAME, making one if need be.  OWN means it has no text."
  (let ((buffer (or (seq-find (lambda (buffer)
                                (eq (buffer-local-value 'major-mode buffer) 'life-ls-canvas-mode))
                              (life-ls--game-buffers game))
                    (with-current-buffer (generate-new-buffer "*life canvas*")
                      (life-ls-canvas-mode)
                      (setq life-ls--canvas-owns-game own)
                      (life-ls--join game)
                      (current-buffer)))))
    (if own (pop-to-buffer-same-window buffer) (pop-to-buffer buffer))
    (life-ls--paint)))

(defun life-ls--canvas-create (source)
  "Show a new game on a canvas.  SOURCE is a plist for \"life/create\"."
  (life-ls--connect)
  (let* ((uri (format "life:canvas/%d" (cl-incf life-ls--canvas-count)))
         (result (life-ls--request :life/create `(:uri ,uri ,@source))))
    (life-ls--canvas-show (life-ls--make-game :uri uri :status (plist-get result :status)) t)))

;;;###autoload
(defun life-ls-canvas (&optional file)
  "Show this buffer's game or pattern file as pixels, or else an empty universe.
With a prefix argument, ask for a pattern FILE to show."
  (interactive (list (and current-prefix-arg (read-file-name "Pattern file: " nil nil t))))
  (life-ls--notice-exit)
  (cond (file (life-ls--canvas-create
               (list :path (expand-file-name (or (file-local-copy file) file)))))
        ((derived-mode-p 'life-ls-workbench-mode)
         (life-ls--canvas-create (list :pattern (life-ls--export "rle"))))
        (life-ls--game
         (life-ls--tell life-ls--game 'life-ls--prepare-hook)
         (life-ls--canvas-show (life-ls--current-game)))
        ((derived-mode-p 'life-ls-pattern-mode)
         (life-ls--canvas-create
          (list :pattern (save-restriction
                           (widen)
                           (buffer-substring-no-properties (point-min) (point-max))))))
        (t (life-ls--canvas-create nil))))

(provide 'life-ls-canvas)
;;; life-ls-canvas.el ends here
