;;; life-ls-buffer.el --- Play in the user's own buffer  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The picture covers the text, which life-ls-original.el holds meanwhile.
;; Where another package would take the picture for the text, the game is
;; on a copy instead.  Every way out goes through `life-ls--end'.

;;; Code:

(require 'life-ls-original)
(require 'life-ls-pause)
(require 'life-ls-recover)

(defvar-local life-ls--began nil
  "The time at which this buffer's last game began, in seconds.")

(defvar-local life-ls--absorbed 0
  "The version up to which the user's edits are part of the held original.")

(defvar-local life-ls--uncovered-tick nil
  "The value of `buffer-chars-modified-tick' when a save uncovered the text.")

;;;; Where it is not safe

(defconst life-ls--meddling-modes
  '((org-src-mode . "Org would copy the picture into its file")
    (undo-tree-mode . "undo-tree would lose its history")
    (ws-butler-mode . "ws-butler would trim lines that you never touched")
    (desktop-save-mode . "the desktop file would remember this buffer as read-only")
    (auto-revert-mode . "auto-revert would leave this buffer read-only")
    (global-auto-revert-mode . "auto-revert would leave this buffer read-only"))
  "The minor modes that a picture in the buffer would upset, each with how.")

(defun life-ls--reason-for-copy ()
  "Return why a game cannot safely be played in this buffer itself, or nil."
  (cond (buffer-read-only "this buffer is read-only")
        ((or (buffer-base-buffer)
             (memq (current-buffer) (mapcar #'buffer-base-buffer (buffer-list))))
         "this buffer shares its text with another")
        ((get-buffer-process (current-buffer)) "a process writes to this buffer")
        ((cdr (seq-find (lambda (entry) (and (boundp (car entry)) (symbol-value (car entry))))
                        life-ls--meddling-modes)))
        ((derived-mode-p 'org-mode) "Org's capture and agenda work on this buffer's text")))

;;;; Frames and edits

(defconst life-ls--line-number-limit (* 4 1024 1024)
  "The size of buffer above which a game's mode line has no line number.
Emacs would count the lines from the top for each frame.")

(defun life-ls--after-frame (_result)
  "Note that the daemon knows this buffer's text, and while paused tell the hooks."
  (when (and life-ls--on (not (life-ls--game-calls life-ls--game)))
    (setq life-ls--absorbed life-ls--version
          ;; Emacs stops auto-saving a buffer that seems to have shrunk a lot.
          buffer-saved-size (min buffer-saved-size (buffer-size)))
    (unless life-ls--prompting (life-ls--publish))))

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

(defun life-ls--absorb-and-count ()
  "Show the effect of the user's edits on the game."
  (when (life-ls--absorb) (life-ls--ask-for-status)))

(defun life-ls--prepare-buffer ()
  "Have the picture showing, and the held text up to date, before a command."
  (life-ls--cover-again)
  (when life-ls--on (life-ls--absorb)))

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
  ;; Timers run while a save asks a question, and must draw nothing then.
  (when (or (life-ls--playing-p) (life-ls--game-calls life-ls--game))
    (life-ls--await (life-ls--input '(:type "action" :action "halt") t) 3))
  (when life-ls--on (life-ls--absorb))
  (when (and life-ls--on (not (life-ls--held-picture life-ls--held)))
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
  (when (and life-ls--on (not (life-ls--game-calls life-ls--game)))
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
         (move-overlay life-ls--picture (life-ls--held-beg life-ls--held)
                       (life-ls--held-end life-ls--held))
         (setq buffer-read-only life-ls--prompting)
         (unless life-ls--prompting (life-ls--publish)))))

;;;; Beginning and ending

(defconst life-ls--buffer-hooks
  '((life-ls--prepare-hook life-ls--prepare-buffer -50)
    (life-ls--frame-functions life-ls--before-frame 0)
    (life-ls--result-functions life-ls--after-frame 50)
    (life-ls--pause-hook life-ls--publish 0)
    (life-ls--lost-functions life-ls--lost 0)
    (before-save-hook life-ls--before-save -100)
    (after-save-hook life-ls--after-save 100)
    (before-revert-hook life-ls--finish -100)
    (change-major-mode-hook life-ls--finish -100)
    (kill-buffer-hook life-ls--before-kill -100)
    (clone-indirect-buffer-hook life-ls--disown -100)
    (clone-buffer-hook life-ls--disown -100))
  "The buffer-local hooks of a game in the buffer, each as (HOOK FUNCTION DEPTH).")

(defun life-ls--begin-in-buffer (arguments)
  "Start a game on this buffer with the ARGUMENTS of \"life.start\"."
  (life-ls--open-file)
  (life-ls--track-changes)
  (life-ls--begin-holding)
  (setq life-ls--began (floor (float-time))
        life-ls--absorbed life-ls--version
        life-ls--catch-up-function #'life-ls--absorb-and-count)
  (add-hook 'kill-emacs-hook #'life-ls--finish-all)
  (pcase-dolist (`(,hook ,function ,depth) life-ls--buffer-hooks)
    (add-hook hook function depth t))
  (life-ls--borrow 'line-number-display-limit
                   (min life-ls--line-number-limit
                        (or line-number-display-limit most-positive-fixnum)))
  (unwind-protect (life-ls--begin `(:journal ,(or (life-ls--journal-p) :json-false) ,@arguments))
    (when (and life-ls--on (not (life-ls--game-status life-ls--game)))
      (life-ls--end 'restore))))

(defun life-ls--play-in-buffer (beg end columns options)
  "Play on the lines from BEG to END, or on just their COLUMNS.
OPTIONS are more arguments for \"life.start\"."
  (if-let* ((reason (life-ls--reason-for-copy)))
      (progn (life-ls--play-on-copy beg end columns options)
             (message "Playing on a copy, because %s" reason))
    ;; A region may reach text that has not been shown yet, and so has no colours.
    (when (and font-lock-mode (< (- end beg) 100000)) (font-lock-ensure beg end))
    (life-ls--begin-in-buffer
     `(:range ,(life-ls--range beg end) :rectangle ,(and columns t) :columns ,columns ,@options))))

(defun life-ls--leave-flymake ()
  "Take the game's diagnostic away, and turn Flymake off if the game turned it on."
  (life-ls--show-diagnostic)
  (when-let* ((borrowed (assq 'flymake-diagnostic-functions life-ls--borrowed)))
    ;; A backend that was added meanwhile, as by Eglot, keeps Flymake on.
    (if (remq #'life-ls--diagnose flymake-diagnostic-functions)
        (setq life-ls--borrowed (remq borrowed life-ls--borrowed))
      (flymake-mode -1))))

(defun life-ls--unhook ()
  "Take the game's hooks, keys and settings off this buffer."
  (pcase-dolist (`(,hook ,function . ,_) life-ls--buffer-hooks)
    (remove-hook hook function t))
  (remove-hook 'flymake-diagnostic-functions #'life-ls--diagnose t)
  (remove-hook 'life-ls--result-functions #'life-ls--frame t)
  (remove-hook 'post-command-hook #'life-ls--show-prompt t)
  (life-ls--unpause)
  (life-ls--untrack-changes)
  (mapc #'delete-overlay (list life-ls--picture life-ls--keys-overlay))
  (pcase-dolist (`(,variable ,local ,value) life-ls--borrowed)
    (if local (set variable value) (kill-local-variable variable)))
  (setq life-ls--on nil life-ls--prompting nil life-ls--borrowed nil)
  (force-mode-line-update))

(defun life-ls--disown ()
  "Make a clone of a game's buffer forget the game."
  ;; The variables name the overlays of the game's own buffer, and the clone has copies.
  (dolist (overlay (life-ls--widened (overlays-in (point-min) (point-max))))
    (when (memq (overlay-get overlay 'keymap)
                (list life-ls--picture-map (overlay-get life-ls--keys-overlay 'keymap)))
      (delete-overlay overlay)))
  (setq life-ls--picture (make-overlay (point) (point))
        life-ls--keys-overlay life-ls--picture
        life-ls--marks nil life-ls--game nil life-ls--held nil life-ls--uri nil)
  (life-ls--unhook))

(defun life-ls--end (ending)
  "End this buffer's game.  ENDING is as for `life-ls--let-go'.
The buffer is put right first, so that it does not depend on the daemon."
  (let ((game life-ls--game)
        (edited (life-ls--text-was-edited-p)))
    (life-ls--flush)
    (let ((inhibit-quit t))
      (life-ls--part)
      (life-ls--leave-flymake)
      (life-ls--unhook)
      (unwind-protect
          (life-ls--let-go (if edited 'leave ending))
        (unless (eq ending 'leave)
          (let* ((command (if (eq ending 'keep) "life.keep" "life.restore"))
                 (call (life-ls--call :workspace/executeCommand
                                      (life-ls--command command life-ls--uri))))
            ;; The text is on show while a stuck daemon is waited for.
            (unless (life-ls--wait call 0.1)
              (redisplay t)
              (life-ls--wait call 3))
            (life-ls--confirm (plist-get (life-ls--call-result call) :edits))))
        (life-ls--close-document)))
    (life-ls--lose game "The game is over")))

(defun life-ls--finish (&optional ending)
  "End this buffer's game with the text back, or according to ENDING."
  (when life-ls--on (life-ls--absorb))
  (when life-ls--on (life-ls--end (or ending 'restore))))

(defun life-ls--before-kill ()
  "End this buffer's game, and keep its keys from the buffer that comes next."
  (life-ls--finish)
  (when (eq (current-buffer) (window-buffer))
    (life-ls--ignore-late-keys life-ls-prompt-map)))

(defun life-ls--finish-all ()
  "Give every buffer its text back."
  (dolist (buffer (buffer-list))
    (when (and (buffer-live-p buffer) (buffer-local-value 'life-ls--held buffer))
      (with-current-buffer buffer (life-ls--finish)))))

(defun life-ls--lost (reason)
  "Give the text back, since the game is gone for REASON."
  (life-ls--end 'restore)
  (life-ls--retire-entries-on-save life-ls--began)
  (life-ls--ignore-late-keys life-ls-prompt-map)
  (message "%s.  Your text is back" reason))

(provide 'life-ls-buffer)
;;; life-ls-buffer.el ends here
