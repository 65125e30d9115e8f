;;; life-ls-play.el --- Let a game run by itself  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The daemon says when each frame is due.  Emacs asks for it only once the
;; one before is drawn, so no backlog can build up.

;;; Code:

(require 'life-ls)

(defun life-ls--speed-label ()
  "Return the speed of this buffer's game, as text."
  (let ((speed (or (life-ls--status :speed) life-ls-speed)))
    (format (if (< speed 10) "%.2g/s" "%.0f/s") speed)))

(defun life-ls--shown-p (buffer)
  "Return non-nil if BUFFER is in a window, other than a daemon's invisible one."
  (seq-some (lambda (window) (not (and (daemonp) (eq (window-frame window) terminal-frame))))
            (get-buffer-window-list buffer nil t)))

(defun life-ls-play ()
  "Play one generation after another, or halt if the game is running."
  (interactive)
  (setf (life-ls--game-on-reply (life-ls--current-game)) #'life-ls--next-frame)
  (life-ls--act "playOrHalt"))

(defun life-ls--plan-frame (game)
  "Set the timer for GAME's next frame, as its last report asks."
  (when (life-ls--game-timer game)
    (cancel-timer (life-ls--game-timer game)))
  (setf (life-ls--game-timer game)
        (when-let* ((wait (plist-get (life-ls--game-report game) :nextFrameMs)))
          (run-at-time (/ wait 1000.0) nil #'life-ls--next-frame game))))

(add-hook 'life-ls--reply-functions #'life-ls--plan-frame)

(defun life-ls--next-frame (game &rest _)
  "Act on the replies to GAME, and ask for a frame if one is due.
If nobody can see the game, halt it."
  (if life-ls--awaited
      (life-ls--soon #'life-ls--next-frame game)
    (when-let* (((life-ls--await game 0))
                (timer (life-ls--game-timer game))
                ((not (time-less-p nil (timer--time timer)))))
      (cancel-timer (cl-shiftf (life-ls--game-timer game) nil))
      (unless (seq-some #'life-ls--shown-p (life-ls--game-buffers game))
        (push '(:type "action" :action "halt") (life-ls--game-inputs game)))
      (life-ls--send-inputs game)
      ;; Draw the last frame while the daemon works on the next.
      (redisplay))))

(defun life-ls--change-speed (action)
  "Change the speed by the daemon's ACTION, and say what it now is."
  (life-ls--act action)
  (when (and life-ls--game (not (life-ls--playing-p)))
    (message "Speed %s.  Type p to play" (life-ls--speed-label))))

(defun life-ls-faster ()
  "Play twice as fast."
  (interactive)
  (life-ls--change-speed "faster"))

(defun life-ls-slower ()
  "Play half as fast."
  (interactive)
  (life-ls--change-speed "slower"))

(defun life-ls--announce-long-step (&optional progress)
  "Say that a step is running in the background, and its PROGRESS if known."
  (life-ls--echo (format "Working%s.  Type p to halt" (if progress (concat ": " progress) ""))))

(defun life-ls--show-progress (method parameters)
  "Show the progress of a long step, if METHOD and PARAMETERS report it."
  (when-let* (((eq method '$/progress))
              (value (plist-get parameters :value))
              ((equal (plist-get value :kind) "report")))
    (life-ls--announce-long-step
     (or (plist-get value :message) (format "%s%%" (plist-get value :percentage))))))

(add-hook 'life-ls--news-functions #'life-ls--show-progress)

(provide 'life-ls-play)
;;; life-ls-play.el ends here
