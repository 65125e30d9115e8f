;;; life-ls-game.el --- Commands shared by every view of a game  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; A game lives in the daemon.  Here it is a URI with the buffers that
;; show it: a text, a canvas, or both.  Each of those hears of the game
;; through the buffer-local hooks below.  A game has at most one command
;; in flight, so Emacs sets the pace and no backlog can build up.

;;; Code:

(require 'life-ls-server)

(defcustom life-ls-speed 10
  "The generations a second at which a game starts playing."
  :type 'number
  :group 'life-ls)

(defcustom life-ls-highlight-births t
  "Non-nil means that cells just born have the face `life-ls-born'."
  :type 'boolean
  :group 'life-ls)

(defface life-ls-cell '((t :inherit font-lock-constant-face))
  "Face for live cells."
  :group 'life-ls)

(defface life-ls-born '((t :inherit warning))
  "Face for cells just born."
  :group 'life-ls)

(defconst life-ls--frame-rate 160
  "The most frames a second.  Beyond it, a frame spans several generations.")

(defconst life-ls--patience 0.5
  "The seconds for which a command is awaited before Emacs carries on.")

(cl-defstruct (life-ls--game (:constructor life-ls--make-game) (:copier nil))
  "A game in the daemon."
  uri
  buffers    ; those that show it; the game is over when there are none
  arguments  ; a plist that goes with each command
  status
  pending    ; the call in flight
  playing
  timer      ; for the next frame
  (due 0)    ; the time at which the last frame was due
  (speed life-ls-speed))

(defvar life-ls--games nil
  "The games that are on.")

(defconst life-ls--gc-threshold (+ (* 16 1024 1024) 1)
  "The least `gc-cons-threshold' while a game is on.
With the default, collecting would take a third of the time.")

(defvar life-ls--gc-threshold-before nil
  "The value of `gc-cons-threshold' before it was raised for a game.")

(defvar-local life-ls--game nil
  "The game that this buffer shows.")

(defvar-local life-ls--prepare-hook nil
  "Hook run in each of a game's buffers before a command is sent.")

(defvar-local life-ls--result-functions nil
  "Functions called in each of a game's buffers with a command's result.")

(defvar-local life-ls--state-hook nil
  "Hook run in each of a game's buffers when its status or speed has changed.")

(defvar-local life-ls--lost-functions nil
  "Functions called in each of a game's buffers with why the game is gone.")

;;;; Games and their buffers

(defun life-ls--current-game ()
  "Return the game of this buffer, which must have one."
  (or life-ls--game (user-error "This buffer has no game of Life")))

(defun life-ls--tell (game hook &rest arguments)
  "Run HOOK with ARGUMENTS in each buffer of GAME."
  (dolist (buffer (life-ls--game-buffers game))
    (when (memq buffer (life-ls--game-buffers game))
      (with-current-buffer buffer
        (apply #'run-hook-with-args hook arguments)))))

(defun life-ls--join (game)
  "Make this buffer one that displays GAME."
  (when (< gc-cons-threshold life-ls--gc-threshold)
    (setq life-ls--gc-threshold-before gc-cons-threshold
          gc-cons-threshold life-ls--gc-threshold))
  (setq life-ls--game game)
  (cl-callf append (life-ls--game-buffers game) (list (current-buffer)))
  (cl-pushnew game life-ls--games))

(defun life-ls--part ()
  "Take this buffer out of its game, and return non-nil if it was the last."
  (when-let* ((game life-ls--game))
    (setq life-ls--game nil)
    (unless (cl-callf2 remq (current-buffer) (life-ls--game-buffers game))
      (life-ls--stop-playing game)
      (setq life-ls--games (remq game life-ls--games))
      ;; Any other value has been set by someone else.
      (when (and (not life-ls--games) (= gc-cons-threshold life-ls--gc-threshold))
        (setq gc-cons-threshold life-ls--gc-threshold-before))
      t)))

(defun life-ls--lose (game reason)
  "Tell the buffers of GAME that it is gone, for REASON."
  (life-ls--tell game 'life-ls--lost-functions reason))

(defun life-ls--lose-all ()
  "Tell every game's buffers that the daemon is gone."
  (dolist (game life-ls--games)
    (life-ls--lose game "The life-ls daemon stopped")))

(add-hook 'life-ls--exit-hook #'life-ls--lose-all)

(defun life-ls--dismiss (uri command)
  "End the game at URI with COMMAND, and return the result if one comes soon."
  (let ((call (life-ls--call :workspace/executeCommand (life-ls--command command uri))))
    (life-ls--wait call 3)
    (life-ls--call-result call)))

;;;; Sending commands

(defun life-ls--send (game command &rest arguments)
  "Send GAME the COMMAND with the plist ARGUMENTS, and do not wait."
  (life-ls--tell game 'life-ls--prepare-hook)
  (when (life-ls--game-buffers game)
    (let ((uri (life-ls--game-uri game)))
      (setf (life-ls--game-pending game)
            (life-ls--call :workspace/executeCommand
                           `(:workDoneToken ,uri
                             ,@(apply #'life-ls--command command uri
                                      (append arguments (life-ls--game-arguments game))))
                           (list #'life-ls--deliver-and-go-on game))))))

(defun life-ls--deliver (game)
  "Act on the reply to GAME's command, if that has come."
  (when-let* ((call (life-ls--game-pending game))
              ((life-ls--call-done call)))
    (setf (life-ls--game-pending game) nil)
    (let ((code (life-ls--call-code call))
          (result (life-ls--call-result call)))
      (cond ((not (life-ls--game-buffers game)))
            ((not code)
             (setf (life-ls--game-status game) (plist-get result :status))
             (life-ls--tell game 'life-ls--result-functions result)
             (life-ls--tell game 'life-ls--state-hook))
            ((not (life-ls--running-p)) (life-ls--notice-exit))
            ((eql code life-ls--no-game) (life-ls--lose game "The game is over"))
            ((memql code (list life-ls--cancelled life-ls--window-changed))
             (life-ls--tell game 'life-ls--state-hook))
            (t (life-ls--stop-playing game)
               (life-ls--fail (life-ls--call-message call)))))
    (life-ls--schedule game)))

(defun life-ls--await (game &optional seconds)
  "Wait at most SECONDS for GAME's command, and return non-nil if it is done."
  (while (and (life-ls--game-pending game)
              (life-ls--wait (life-ls--game-pending game) seconds))
    (life-ls--deliver game))
  (not (life-ls--game-pending game)))

(defun life-ls--interrupt (game)
  "Ask the daemon to cut short the long step of GAME."
  (life-ls--call :workspace/executeCommand
                 (life-ls--command "life.halt" (life-ls--game-uri game))))

(defun life-ls--settle (game)
  "See that GAME has no command in flight, cutting a long step short."
  (unless (life-ls--await game life-ls--patience)
    (life-ls--interrupt game)
    (life-ls--await game)))

(defun life-ls--run (game command &rest arguments)
  "Run COMMAND on GAME with the plist ARGUMENTS, and show the result."
  (life-ls--settle game)
  (apply #'life-ls--send game command arguments)
  (life-ls--await game))

(defun life-ls--show-progress (method parameters)
  "Show the progress of a long step, if METHOD and PARAMETERS report it."
  (when-let* (((eq method '$/progress))
              (value (plist-get parameters :value))
              ((equal (plist-get value :kind) "report")))
    (life-ls--echo (format "Working: %s.  Type p to halt"
                           (or (plist-get value :message)
                               (format "%s%%" (plist-get value :percentage)))))))

(add-hook 'life-ls--notification-functions #'life-ls--show-progress)

(defun life-ls--echo (text)
  "Show TEXT in the echo area without logging it, unless the minibuffer is busy."
  (unless (or noninteractive (active-minibuffer-window))
    (let ((message-log-max nil))
      (message "%s" text))))

;;;; Stepping

(defvar life-ls--behind-since nil
  "The time since which each step has ended with input waiting.")

(defun life-ls--drop-repeats (began)
  "Drop waiting repeats of the last key, if they come too fast.
The step just done BEGAN at that time.  A short burst of typing is kept."
  (cond ((or executing-kbd-macro (not (input-pending-p)))
         (setq life-ls--behind-since nil))
        ((< (- (float-time)
               (setq life-ls--behind-since
                     (or (and (eq last-command this-command) life-ls--behind-since) began)))
            0.2)
         (redisplay t))
        (t (setq life-ls--behind-since nil)
           (redisplay t)
           (let (event)
             (while (and (setq event (read-event nil nil 0.001))
                         (eq event last-command-event)))
             (when event (push event unread-command-events))))))

(defun life-ls-step (&optional generations)
  "Go on by GENERATIONS, or by one, or back by a negative number.
A long step goes on in the background, and \\[life-ls-play] halts it."
  (interactive "p")
  (let ((game (life-ls--current-game))
        (began (float-time))
        (patience (unless (or noninteractive executing-kbd-macro) life-ls--patience)))
    (life-ls--stop-playing game)
    (condition-case nil
        (progn
          (when (life-ls--await game patience)
            (life-ls--send game "life.step" :generations (number-to-string (or generations 1))))
          (unless (life-ls--await game patience)
            (life-ls--echo "Working.  Type p to halt"))
          (life-ls--drop-repeats began))
      ;; The quit key means the same during a step as between two.
      (quit (push ?\C-g unread-command-events)))))

(defun life-ls-step-back (&optional generations)
  "Go back by GENERATIONS, or by one."
  (interactive "p")
  (life-ls-step (- (or generations 1))))

;;;; Playing

(defun life-ls--stride (game)
  "Return the generations in each frame when GAME plays."
  (ceiling (life-ls--game-speed game) life-ls--frame-rate))

(defun life-ls--schedule (game)
  "Set the timer for GAME's next frame, if it is playing."
  (when (and (life-ls--game-playing game) (not (life-ls--game-timer game)))
    (let ((now (float-time))
          (interval (/ (float (life-ls--stride game)) (life-ls--game-speed game))))
      (setf (life-ls--game-due game) (max now (+ (life-ls--game-due game) interval))
            (life-ls--game-timer game)
            (run-at-time (- (life-ls--game-due game) now) nil #'life-ls--next-frame game)))))

(defun life-ls--deliver-and-go-on (game)
  "Act on the reply to GAME's command, and ask for a frame that is overdue.
Its timer would run only after a redisplay, with the daemon idle meanwhile."
  (life-ls--deliver game)
  (when (and (life-ls--game-timer game) (<= (life-ls--game-due game) (float-time)))
    (cancel-timer (life-ls--game-timer game))
    (life-ls--next-frame game)))

(defun life-ls--next-frame (game)
  "Ask for the next frame of GAME."
  (setf (life-ls--game-timer game) nil)
  (cond ((or (not (life-ls--game-playing game)) (life-ls--game-pending game)))
        (life-ls--waiting (life-ls--soon #'life-ls--schedule game))
        (t (life-ls--send game "life.step" :generations (life-ls--stride game))
           ;; Draw the last frame while the daemon works on the next.
           (redisplay))))

(defun life-ls--stop-playing (game)
  "Ask for no more frames of GAME."
  (when (life-ls--game-timer game)
    (cancel-timer (life-ls--game-timer game)))
  (setf (life-ls--game-playing game) nil
        (life-ls--game-timer game) nil))

(defun life-ls--halt (game)
  "Stop GAME, whether it is playing or in a long step."
  (life-ls--stop-playing game)
  (life-ls--settle game)
  (life-ls--tell game 'life-ls--state-hook))

(defun life-ls-play ()
  "Play one generation after another, or halt if the game is running."
  (interactive)
  (let ((game (life-ls--current-game)))
    (if (or (life-ls--game-playing game) (life-ls--game-pending game))
        (life-ls--halt game)
      (setf (life-ls--game-playing game) t
            (life-ls--game-due game) 0)
      (life-ls--schedule game)
      (life-ls--tell game 'life-ls--state-hook))))

(defun life-ls--playing-p ()
  "Return non-nil if this buffer's game is playing."
  (and life-ls--game (life-ls--game-playing life-ls--game)))

(defun life-ls--speed-label ()
  "Return the speed of this buffer's game, as text."
  (let ((speed (life-ls--game-speed life-ls--game)))
    (format (if (< speed 10) "%.2g/s" "%d/s") speed)))

(defun life-ls--scale-speed (factor)
  "Multiply the speed of this buffer's game by FACTOR."
  (let ((game (life-ls--current-game)))
    (when (<= 0.5 (* factor (life-ls--game-speed game)) 1e15)
      (cl-callf * (life-ls--game-speed game) factor))
    (life-ls--tell game 'life-ls--state-hook)
    (unless (life-ls--game-playing game)
      (life-ls--echo (format "Speed %s.  Type p to play" (life-ls--speed-label))))))

(defun life-ls-faster ()
  "Play twice as fast."
  (interactive)
  (life-ls--scale-speed 2))

(defun life-ls-slower ()
  "Play half as fast."
  (interactive)
  (life-ls--scale-speed 0.5))

;;;; Changing and copying the universe

(defun life-ls--status (field)
  "Return FIELD of the status of this buffer's game."
  (plist-get (life-ls--game-status (life-ls--current-game)) field))

(defvar life-ls--rule-history nil
  "The rules that have been asked for.")

(defun life-ls-set-rule (rule)
  "Go on under RULE, such as B36/S23 or HighLife."
  (interactive
   (let ((now (life-ls--status :rule)))
     (list (read-string (format-prompt "Rule, such as B36/S23 or HighLife" now)
                        nil 'life-ls--rule-history now))))
  (life-ls--run (life-ls--current-game) "life.setRule" :rule rule))

(defun life-ls-erase ()
  "Kill every cell, those out of view too."
  (interactive)
  (life-ls--run (life-ls--current-game) "life.erase"))

(defun life-ls--export (format)
  "Return the universe of this buffer's game as text in FORMAT."
  (let ((game (life-ls--current-game)))
    (life-ls--settle game)
    (life-ls--tell game 'life-ls--prepare-hook)
    (plist-get (life-ls--request :life/export (list :uri (life-ls--game-uri game) :format format))
               :text)))

(defun life-ls-copy-picture ()
  "Copy the whole universe as asterisks, to yank into any buffer."
  (interactive)
  (kill-new (life-ls--export "text"))
  (message "Copied the picture"))

(defun life-ls-copy-rle ()
  "Copy the whole universe as RLE, to yank into any buffer."
  (interactive)
  (kill-new (life-ls--export "rle"))
  (message "Copied the RLE"))

;;;; Keys, menus and help

(defvar life-ls-game-map
  (let ((map (make-sparse-keymap)))
    (dotimes (digit 10)
      (define-key map (number-to-string digit) #'digit-argument))
    (define-key map " " #'life-ls-step)
    (define-key map "y" #'life-ls-step)
    (define-key map "\d" #'life-ls-step-back)
    (define-key map "b" #'life-ls-step-back)
    (define-key map "p" #'life-ls-play)
    (define-key map "=" #'life-ls-faster)
    (define-key map "+" #'life-ls-faster)
    (define-key map "-" #'life-ls-slower)
    (define-key map "r" #'life-ls-set-rule)
    (define-key map "e" #'life-ls-erase)
    (define-key map "w" 'life-ls-workbench)
    (define-key map (kbd "C-c C-w") #'life-ls-copy-picture)
    (define-key map (kbd "C-c C-r") #'life-ls-copy-rle)
    map)
  "The keys that the text game and the canvas share.")

(defconst life-ls--game-menu
  '(["Step" life-ls-step]
    ["Step Back" life-ls-step-back]
    ["Play" life-ls-play :label (if (life-ls--playing-p) "Halt" "Play")]
    ["Faster" life-ls-faster]
    ["Slower" life-ls-slower]
    "--"
    ["Set Rule..." life-ls-set-rule]
    ["Erase All Cells" life-ls-erase]
    ["Copy as Picture" life-ls-copy-picture]
    ["Copy as RLE" life-ls-copy-rle]
    ["Open in Workbench" life-ls-workbench])
  "The menu items that the text game and the canvas share.")

(defun life-ls--show-help (text)
  "Show TEXT, with the keys of its commands filled in, as help."
  (let ((text (substitute-command-keys text)))
    (with-help-window "*life-ls help*"
      (with-current-buffer standard-output
        (setq tab-width 14)
        (insert text)))))

(provide 'life-ls-game)
;;; life-ls-game.el ends here
