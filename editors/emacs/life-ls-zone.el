;;; life-ls-zone.el --- Life as a screensaver  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; To have the screen dissolve after five idle minutes:
;;
;;   (require 'zone)
;;   (setq zone-programs [zone-pgm-life-ls])
;;   (zone-when-idle 300)
;;
;; The daemon plays, and starts again when the game has ended.

;;; Code:

(require 'life-ls)

(defun life-ls--deliberate-key-p (keys)
  "Return non-nil if KEYS are a command that was meant, and not just any key."
  ;; Without its start, what follows M-x or C-x b would be typed into the text.
  (or (consp (aref keys 0)) (string-match-p "\\`M-x\\'\\| " (key-description keys))))

(defun life-ls--drop-waking-key ()
  "Have the key that waits do nothing, nor its repeats until another or a rest."
  ;; Only the command loop knows where a key ends, as with an arrow in a terminal.
  (letrec ((waking nil)
           (stop (lambda () (remove-hook 'pre-command-hook drop)))
           (drop (lambda ()
                   (let ((keys (this-single-command-keys)))
                     (unless waking
                       (setq waking keys)
                       (run-with-idle-timer 2 nil stop))
                     (if (and (equal keys waking) (length> keys 0)
                              (not (life-ls--deliberate-key-p keys)))
                         (setq this-command #'ignore)
                       (funcall stop))))))
    (add-hook 'pre-command-hook drop -100)))

(defun life-ls--show-screensaver-prompt (_result)
  "Say how the last game ended, or else how to end the screensaver."
  (life-ls--echo (if (time-less-p nil (cdr life-ls--ending)) (car life-ls--ending)
                   (life-ls--status :prompt))))

(defun life-ls--play-until-input ()
  "Play this copy's game as a screensaver, until there is input or it fails."
  (setq life-ls--prompting nil mode-line-process " Life")
  (add-hook 'life-ls--result-functions #'life-ls--show-screensaver-prompt 50 t)
  (life-ls--input '(:type "action" :action "screensaver"))
  (let ((game life-ls--game))
    (while (and (life-ls--game-buffers game) (not quit-flag) (sit-for 1)))))

;;;###autoload
(defun life-ls-zone ()
  "Play Life on the window's text, again and again, until a key is typed.
That key does nothing else, unless it begins a longer command.
See also `zone-pgm-life-ls'."
  (interactive)
  (when (minibufferp) (user-error "Life cannot be played in the minibuffer"))
  (message nil)
  (unwind-protect
      (let ((copy (let ((life-ls-edges 'wrap))
                    (life-ls--start t t)
                    (current-buffer))))
        (unwind-protect (life-ls--play-until-input)
          (when (buffer-live-p copy)
            (with-current-buffer copy (life-ls--close-copy))
            (message nil))))
    ;; The game's keys were never on offer, so none can come late.
    (funcall life-ls--accept-keys)
    (when (input-pending-p) (life-ls--drop-waking-key))))

;;;###autoload
(defun zone-pgm-life-ls ()
  "As one of the `zone-programs', play Life on the screen until a key is typed."
  ;; Zone's own copy lacks the folds, the wrapping and the line numbers.
  (when (buffer-live-p (get 'zone 'orig-buffer))
    (let ((switch-to-buffer-preserve-window-point t))
      (switch-to-buffer (get 'zone 'orig-buffer))))
  ;; After an error, zone would blame itself until a key came, and let that key through.
  (condition-case problem (life-ls-zone)
    (user-error (message "%s" (cadr problem))
                (unless (sit-for 3) (life-ls--drop-waking-key)))))

(provide 'life-ls-zone)
;;; life-ls-zone.el ends here
