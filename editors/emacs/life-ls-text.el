;;; life-ls-text.el --- The y/n game on the text of a buffer  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; A game is either at its prompt, where the buffer is read-only and
;; single keys rule, or paused, where the buffer is the user's to edit.
;; Every way out of it goes through `life-ls--end'.

;;; Code:

(require 'easymenu)
(require 'life-ls-flymake)
(require 'life-ls-game)
(require 'life-ls-journal)
(require 'life-ls-mouse)
(require 'life-ls-original)
(require 'life-ls-recover)

(defvar-local life-ls--on nil
  "Non-nil while this buffer's text is in a game.")

(defvar-local life-ls--began nil
  "The time at which this buffer's last game began, in seconds.")

(defvar-local life-ls--prompting nil
  "Non-nil while this buffer's game is at its prompt.")

(defvar-local life-ls--copy nil
  "Non-nil if this buffer was made for its game, and goes with it.")

(defvar-local life-ls--borrowed nil
  "The variables that the game has set, each as (VARIABLE LOCAL VALUE).")

(defvar-local life-ls--overlay nil
  "The overlay that gives the game's window its keys.")

(defvar-local life-ls--corner nil
  "The top left of the game's window, as (MARKER . COLUMN).")

(defvar-local life-ls--absorbed 0
  "The version up to which the user's edits are part of the held original.")

(defvar-local life-ls--uncovered-tick nil
  "The value of `buffer-chars-modified-tick' when a save uncovered the text.")

;;;; Keys and menu

(defvar life-ls-prompt-map
  (let ((map (make-sparse-keymap)))
    (set-keymap-parent map life-ls-game-map)
    (define-key map [remap self-insert-command] #'life-ls--hint)
    (define-key map [remap read-only-mode] #'life-ls-pause)
    (define-key map "n" #'life-ls-pause)
    (define-key map "c" 'life-ls-canvas)
    (define-key map "K" #'life-ls-keep)
    (dolist (key '([remap keyboard-escape-quit] [escape] "\C-g" "q"))
      (define-key map key #'life-ls-restore))
    (define-key map "?" #'life-ls-help)
    map)
  "The keys of a game at its prompt.")

(defvar life-ls--window-map
  (let ((map (make-sparse-keymap)))
    (life-ls--bind-mouse map #'life-ls--click)
    (dolist (key '("*" " "))
      (define-key map key `(menu-item "" life-ls--type-cell
                                      :filter ,(lambda (command)
                                                 (and (not life-ls--prompting) command)))))
    map)
  "The keys that apply inside the game's window.")

(defvar life-ls--menu-map (make-sparse-keymap)
  "The keymap that carries the menu of a game, paused or not.")

(easy-menu-define life-ls--menu life-ls--menu-map "The menu of a game."
  `("Life"
    ,@life-ls--game-menu
    ["Open Canvas" life-ls-canvas]
    "--"
    ["Pause and Edit" life-ls-pause :visible life-ls--prompting]
    ["Resume" life-ls :visible (not life-ls--prompting)]
    ["Keep Picture" life-ls-keep]
    ["Restore Text" life-ls-restore]
    ["Help" life-ls-help]))

(defvar life-ls--maps `((life-ls--prompting . ,life-ls-prompt-map)
                        (life-ls--on . ,life-ls--menu-map))
  "The game's entry in `emulation-mode-map-alists'.
From there its keys win over those of modal editing packages.")

(defun life-ls-help ()
  "Explain the game and its keys."
  (interactive)
  (life-ls--show-help "\\<life-ls-prompt-map>\
Each asterisk is a live cell.  It lives on with two or three neighbours,
and an empty place with exactly three comes to life.  Your text is safe:
saving writes the text and not the picture.

\\[life-ls-step]\tnext generation; hold it, or type a number first
\\[life-ls-step-back]\tgo back
\\[life-ls-play]\tplay or halt
\\[life-ls-faster] \\[life-ls-slower]\tfaster, slower
\\[life-ls-pause]\tpause and edit the picture; \\[life-ls] resumes
click\tmake a cell live; with Control, Shift or Meta, kill it
\\[life-ls-set-rule]\tset the rule
\\[life-ls-erase]\terase all cells
\\[life-ls-canvas]\topen the canvas
\\[life-ls-workbench]\tcarry the game into the workbench
\\[life-ls-copy-picture]\tcopy the picture
\\[life-ls-copy-rle]\tcopy it as RLE
\\[life-ls-keep]\tkeep the picture; one undo brings the text back
\\[life-ls-restore]\tquit and get the text back
"))

(defun life-ls--hint ()
  "Say which keys the prompt takes."
  (interactive)
  (life-ls--echo "Type y to go on, n to pause and edit, q to get the text back, ? for help"))

;;;; The prompt

(defun life-ls--prompt ()
  "Return the prompt for this buffer's game."
  (concat (life-ls--status :message)
          (propertize (if (life-ls--playing-p)
                          (format ".  %s (p halts)" (life-ls--speed-label))
                        ".  Go on? (y, n, q, ?)")
                      'face 'minibuffer-prompt)))

(defun life-ls--show-prompt ()
  "Show the prompt, if this buffer is selected and its game is at it."
  (force-mode-line-update)
  (when (and life-ls--prompting (eq (current-buffer) (window-buffer))
             (life-ls--game-status life-ls--game))
    (life-ls--echo (life-ls--prompt))))

(defun life-ls--after-command ()
  "Bring the prompt back after a command that said nothing."
  (unless (or (current-message) prefix-arg)
    (life-ls--show-prompt)))

(defun life-ls--lighter ()
  "Return the game's part of the mode line."
  (format " Life:%s%s" (or (life-ls--status :generation) 0)
          (if life-ls--prompting "" " paused")))

(defun life-ls--borrow (variable value)
  "Give VARIABLE the VALUE in this buffer until the game is over."
  (unless (assq variable life-ls--borrowed)
    (push (list variable (local-variable-p variable) (symbol-value variable)) life-ls--borrowed))
  (set (make-local-variable variable) value))

(defun life-ls--give-back-variables ()
  "Undo `life-ls--borrow'."
  (pcase-dolist (`(,variable ,local ,value) life-ls--borrowed)
    (if local (set variable value) (kill-local-variable variable)))
  (setq life-ls--borrowed nil))

(defun life-ls--set-prompting (prompting)
  "Go to the prompt if PROMPTING, and otherwise let the user edit."
  (setq life-ls--prompting prompting)
  (life-ls--borrow 'buffer-read-only prompting)
  (life-ls--borrow 'overwrite-mode (and (not prompting) 'overwrite-mode-textual))
  ;; Once it hears of the picture, the major mode would colour it as code.
  (overlay-put life-ls--overlay 'face (and (not prompting) 'life-ls-cell))
  (unless prompting (life-ls--publish))
  (force-mode-line-update))

(defun life-ls--text-game ()
  "Return the game on this buffer's text, which must have one."
  (unless life-ls--on (user-error "This buffer's text is not in a game of Life"))
  life-ls--game)

(defun life-ls-pause ()
  "Pause the game, and edit its picture in Overwrite mode."
  (interactive)
  (life-ls--halt (life-ls--text-game))
  (when life-ls--on
    (life-ls--set-prompting nil)
    (message "%s" (substitute-command-keys
                   "Paused: type * and SPC to edit.  \\[life-ls] resumes"))))

(defun life-ls--resume ()
  "Go back to the prompt."
  (life-ls--set-prompting t)
  (life-ls--run life-ls--game "life.start"))

;;;; Frames

(defconst life-ls--line-number-limit (* 4 1024 1024)
  "The size of buffer above which a game's mode line has no line number.
Emacs would count the lines from the top for each frame.")

(defun life-ls--prepare-display ()
  "Borrow the variables that make Emacs draw a picture straight and fast."
  (life-ls--borrow 'truncate-lines t)
  ;; A ligature of asterisks would bend the picture.
  (life-ls--borrow 'auto-composition-mode nil)
  ;; A picture has no letter to give it a direction, and Emacs would search far for one.
  (life-ls--borrow 'bidi-paragraph-direction 'left-to-right)
  ;; Reordering is half the cost of a frame, and only right-to-left scripts need it.
  (unless (life-ls--widened (goto-char (point-min)) (re-search-forward "\\cR" nil t))
    (life-ls--borrow 'bidi-display-reordering nil))
  ;; From Emacs 29 on, each frame would start a search of the whole buffer for long lines.
  (when (boundp 'long-line-threshold)
    (life-ls--borrow 'long-line-threshold nil))
  (life-ls--borrow 'line-number-display-limit
                   (min life-ls--line-number-limit
                        (or line-number-display-limit most-positive-fixnum))))

(defun life-ls--births-p ()
  "Return non-nil if the next frame is to show which cells were just born.
That halves the rate of frames, so fast play goes without."
  (and life-ls-highlight-births
       (not (and (life-ls--playing-p) (> (life-ls--game-speed life-ls--game) 60)))))

(defun life-ls--mark-births (spans)
  "Give the face `life-ls-born' to SPANS, a vector of line, start and end."
  (life-ls--widened
    (with-silent-modifications
      (set-text-properties (overlay-start life-ls--overlay) (overlay-end life-ls--overlay)
                           '(fontified t face life-ls-cell))
      (let (line start)
        (cl-loop for i from 0 below (length spans) by 3 do
                 (unless (eq line (aref spans i))
                   (setq line (aref spans i)
                         start (life-ls--point (list :line line :character 0))))
                 ;; Redisplay pays for each change of face, so the blanks after a span go with it.
                 (goto-char (+ start (aref spans (+ i 2))))
                 (skip-chars-forward " ")
                 (put-text-property (+ start (aref spans (+ i 1))) (point)
                                    'face 'life-ls-born))))))

(defun life-ls--frame (result)
  "Draw the frame in RESULT, unless the text has moved on since it was made."
  (cond
   ((life-ls--held-picture life-ls--held))
   ((not (eql (plist-get result :version) (life-ls--flush)))
    (life-ls--send life-ls--game "life.start"))
   (t
    (let ((inhibit-quit t)
          (edits (plist-get result :edits))
          (window (life-ls--bounds (plist-get result :window))))
      (apply #'life-ls--hold window)
      (set-marker (car life-ls--corner) (car window))
      (life-ls--draw (life-ls--resolve edits) '(fontified t face life-ls-cell))
      (life-ls--confirm edits)
      (setq life-ls--absorbed life-ls--version)
      (life-ls--place-overlay)
      (cond ((not life-ls--prompting) (life-ls--publish))
            (life-ls-highlight-births (life-ls--mark-births (plist-get result :born))))
      (life-ls--flymake-show (car life-ls--corner) (life-ls--status :message))))))

(defun life-ls--place-overlay ()
  "Put the overlay on the held region."
  (move-overlay life-ls--overlay (life-ls--held-beg life-ls--held)
                (life-ls--held-end life-ls--held)))

;;;; The user's edits

(defun life-ls--absorb ()
  "Learn from the daemon which of the user's edits are text and not cells.
Return non-nil if there were any edits and the game goes on."
  (when (and (life-ls--held-beg life-ls--held)
             (not (life-ls--held-picture life-ls--held))
             (/= (life-ls--flush) life-ls--absorbed))
    (let ((call (life-ls--call :life/original (list :uri life-ls--uri))))
      (life-ls--wait call 3)
      (cond ((not life-ls--on) nil)
            ((eql (life-ls--call-code call) life-ls--no-game)
             (life-ls--end 'leave)
             (message "Other text replaced the picture, so the game is over.  \
Undo brings the original back")
             nil)
            ((eql (plist-get (life-ls--call-result call) :version) (life-ls--flush))
             (life-ls--amend-original
              (life-ls--resolve (plist-get (life-ls--call-result call) :edits)))
             (setq life-ls--absorbed life-ls--version))))))

(defun life-ls--catch-up (buffer)
  "Show the effect of the user's edits on the game of BUFFER."
  (when (buffer-live-p buffer)
    (with-current-buffer buffer
      (when (and life-ls--on (life-ls--absorb) (not (life-ls--game-pending life-ls--game)))
        (life-ls--send life-ls--game "life.status")))))

(defun life-ls--edited (&rest _)
  "Arrange to look at an edit once its command is done."
  (unless life-ls--own-change
    (life-ls--soon #'life-ls--catch-up (current-buffer))))

(defun life-ls--prepare ()
  "Make the daemon's idea of the text true, before a command."
  (life-ls--cover-again)
  (when life-ls--on
    (setf (life-ls--game-arguments life-ls--game)
          (list :born (life-ls--boolean (life-ls--births-p))))
    (life-ls--absorb)))

(defun life-ls--type-cell (count)
  "Type the last key COUNT times, with none of the major mode's cleverness."
  (interactive "p")
  (let ((post-self-insert-hook nil) (auto-fill-function nil) (abbrev-mode nil))
    (self-insert-command count)))

(defun life-ls--mouse-cell (position)
  "Return the cell under the mouse POSITION as (X Y)."
  (when (and life-ls--on (posn-point position))
    (list (- (life-ls--mouse-column position) (cdr life-ls--corner))
          (- (plist-get (life-ls--position (posn-point position)) :line)
             (plist-get (life-ls--position (car life-ls--corner)) :line)))))

(defun life-ls--click (event)
  "Make live the cells under the click or drag EVENT, or with a modifier kill them."
  (interactive "e")
  (let ((alive (life-ls--boolean (not (life-ls--killing-p event)))))
    (life-ls--follow-mouse
     event #'life-ls--mouse-cell
     (pcase-lambda (_ `(,x ,y))
       (life-ls--run life-ls--game "life.setCell" :x x :y y :alive alive)))))

;;;; Saving

(defun life-ls--swap (function)
  "Call FUNCTION to put other text in the held region, and tell the daemon."
  (when-let* ((beg (life-ls--held-beg life-ls--held)))
    (life-ls--flush)
    (let ((range (life-ls--range beg (life-ls--held-end life-ls--held)))
          (inhibit-quit t))
      (funcall function)
      (life-ls--send-changes `((:range ,range :text ,(life-ls--encode (life-ls--held-text)))))
      (setq life-ls--absorbed life-ls--version))))

(defun life-ls--before-save ()
  "Show the original to the save, and to whatever else hooks into it."
  (life-ls--absorb)
  (when (and life-ls--on (not (life-ls--held-picture life-ls--held)))
    ;; Timers run while a save asks a question, and must draw nothing then.
    (life-ls--stop-playing life-ls--game)
    (life-ls--swap #'life-ls--uncover)
    (setq life-ls--uncovered-tick (buffer-chars-modified-tick)
          buffer-read-only nil)))

(defun life-ls--after-save ()
  "Bring the picture back after a save."
  (life-ls--note-saved)
  ;; The journal's copy now takes in what was edited outside the window.
  (life-ls--flush)
  (life-ls--notify :textDocument/didSave (list :textDocument (list :uri life-ls--uri)))
  (life-ls--cover-again)
  (when (and life-ls--on (not (life-ls--game-pending life-ls--game)))
    (life-ls--send life-ls--game "life.start")))

(defun life-ls--text-was-edited-p ()
  "Return non-nil if the original was changed while a save had it showing."
  (and (life-ls--held-picture life-ls--held)
       (not (eql life-ls--uncovered-tick (buffer-chars-modified-tick)))))

(defun life-ls--cover-again ()
  "Bring the picture back, if a save took it away.
If the text was changed meanwhile, as by a formatter, end the game."
  (cond ((life-ls--text-was-edited-p)
         (life-ls--end 'restore)
         (message "The text was changed, so the game is over"))
        ((life-ls--held-picture life-ls--held)
         (life-ls--swap #'life-ls--cover)
         (life-ls--place-overlay)
         (life-ls--set-prompting life-ls--prompting))))

;;;; Beginning and ending

(defconst life-ls--hooks
  '((life-ls--prepare-hook life-ls--prepare 0)
    (life-ls--result-functions life-ls--frame 0)
    (life-ls--state-hook life-ls--show-prompt 0)
    (life-ls--lost-functions life-ls--lost 0)
    (post-command-hook life-ls--after-command 100)
    (after-change-functions life-ls--edited 100)
    (before-save-hook life-ls--before-save -100)
    (after-save-hook life-ls--after-save 100)
    (before-revert-hook life-ls--finish -100)
    (change-major-mode-hook life-ls--finish -100)
    (kill-buffer-hook life-ls--finish -100)
    (clone-indirect-buffer-hook life-ls--disown -100)
    (clone-buffer-hook life-ls--disown -100))
  "The buffer-local hooks of a game, each as (HOOK FUNCTION DEPTH).")

(defun life-ls--begin (arguments &optional left)
  "Start a game on this buffer with the ARGUMENTS of \"life.start\".
LEFT is the column at which its window starts."
  (life-ls--open-document)
  (life-ls--begin-holding)
  (life-ls--join (life-ls--make-game :uri life-ls--uri))
  (setq life-ls--on t
        life-ls--began (floor (float-time))
        life-ls--absorbed life-ls--version
        life-ls--corner (cons (point-marker) (or left 0))
        life-ls--overlay (make-overlay (point) (point) nil nil t))
  (overlay-put life-ls--overlay 'keymap life-ls--window-map)
  (add-to-list 'emulation-mode-map-alists 'life-ls--maps)
  (add-to-list 'minor-mode-alist '(life-ls--on (:eval (life-ls--lighter))))
  (add-hook 'kill-emacs-hook #'life-ls--finish-all)
  (pcase-dolist (`(,hook ,function ,depth) life-ls--hooks)
    (add-hook hook function depth t))
  (unwind-protect
      (progn
        (life-ls--prepare-display)
        (life-ls--set-prompting t)
        (life-ls--flymake-begin)
        (apply #'life-ls--run life-ls--game "life.start"
               :journal (life-ls--boolean (and (not life-ls--copy) (life-ls--journal-p)))
               :tabWidth tab-width arguments))
    (when (and life-ls--on (not (life-ls--game-status life-ls--game)))
      (life-ls--end 'restore))))

(defun life-ls--unhook ()
  "Take the game's hooks, keys and settings off this buffer."
  (pcase-dolist (`(,hook ,function ,_) life-ls--hooks)
    (remove-hook hook function t))
  (setq life-ls--on nil life-ls--prompting nil)
  (life-ls--give-back-variables)
  (force-mode-line-update))

(defun life-ls--disown ()
  "Make a clone of a game's buffer forget the game."
  (life-ls--unhook)
  (setq life-ls--game nil life-ls--held nil life-ls--uri nil)
  (life-ls--close-document))

(defun life-ls--end (ending)
  "End this buffer's game.  ENDING is as for `life-ls--let-go'.
The buffer is put right first, so that it does not depend on the daemon."
  (let ((game life-ls--game)
        (edited (life-ls--text-was-edited-p)))
    (life-ls--flush)
    (let ((inhibit-quit t))
      (life-ls--unhook)
      (life-ls--part)
      (delete-overlay life-ls--overlay)
      (life-ls--flymake-end)
      (unwind-protect
          (life-ls--let-go (if edited 'leave ending))
        (unless (eq ending 'leave)
          (life-ls--confirm
           (plist-get (life-ls--dismiss life-ls--uri
                                        (if (eq ending 'keep) "life.keep" "life.restore"))
                      :edits)))
        (life-ls--close-document)))
    (life-ls--lose game "The game is over")))

(defun life-ls--finish (&optional ending)
  "End this buffer's game with the text back, or according to ENDING."
  (when life-ls--on (life-ls--absorb))
  (when life-ls--on (life-ls--end (or ending 'restore))))

(defun life-ls--finish-all ()
  "Give every buffer its text back."
  (dolist (buffer (buffer-list))
    (when (and (buffer-live-p buffer) (buffer-local-value 'life-ls--on buffer))
      (with-current-buffer buffer (life-ls--finish)))))

(defun life-ls--lost (reason)
  "Give the text back, since the game is gone for REASON."
  (life-ls--end 'restore)
  (life-ls--retire-entries-on-save life-ls--began)
  (message "%s.  Your text is back" reason))

(defun life-ls-restore ()
  "End the game and give the text back."
  (interactive)
  (life-ls--text-game)
  (life-ls--finish)
  (if life-ls--copy
      (kill-buffer)
    (message "Your text is back")))

(defun life-ls-keep ()
  "End the game and keep the picture.
One undo brings the text back."
  (interactive)
  (life-ls--halt (life-ls--text-game))
  (life-ls--finish 'keep)
  (setq life-ls--copy nil)
  (message "%s" (substitute-command-keys "Kept the picture.  \\[undo] brings the text back")))

(provide 'life-ls-text)
;;; life-ls-text.el ends here
