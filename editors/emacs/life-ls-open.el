;;; life-ls-open.el --- Play a pattern in a buffer of its own  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The pattern comes from the daemon, or from a file that the daemon wrote
;; for Eglot to show.

;;; Code:

(require 'life-ls-commands)
(require 'life-ls-file)

(autoload 'life-ls--canvas-create "life-ls-canvas")

(defun life-ls--play-pattern (name text)
  "Play TEXT, a pattern or a picture, in a copy called NAME that fills this window."
  ;; The prompt gives way to any message, and no key may have come to clear the last.
  (message nil)
  (life-ls--play-on-text
   name (string-replace "\r\n" "\n" text)
   (lambda ()
     (life-ls--begin (list :journal :json-false :width (max 1 (window-max-chars-per-line))
                           :height (floor (window-screen-lines)))))))

(defun life-ls--pattern-at-point (canvas)
  "Return the pattern at point as the text of a file, for text or a CANVAS."
  ;; It comes in a notification.  Waiting for it leaves no time for a key to land here.
  (let* ((news (life-ls--make-call))
         (life-ls--news-functions
          (cons (lambda (method parameters)
                  (when (eq method 'life/open)
                    (setf (life-ls--call-result news) parameters
                          (life-ls--call-done news) t)))
                life-ls--news-functions)))
    (life-ls--with-document
      (life-ls--request :workspace/executeCommand
                        (life-ls--command "life.open" life-ls--uri :canvas (and canvas t)
                                          :position (life-ls--position (point))))
      (life-ls--wait news 30))
    (or (plist-get (life-ls--call-result news) :text)
        (user-error "The life-ls daemon sent no pattern: try M-x life-ls-restart"))))

;;;###autoload
(defun life-ls-open (&optional canvas)
  "Play the pattern at point in a buffer of its own, and leave this one alone.
That is the whole of a pattern file, or a pattern in a Markdown or Org
block or a comment.  With the prefix argument CANVAS, use the canvas."
  (interactive "P")
  (let ((text (life-ls--pattern-at-point canvas)))
    (if canvas
        (life-ls--canvas-create (list :pattern text))
      (life-ls--play-pattern "pattern" text))))

(defun life-ls--play-served-file (buffer)
  "Play the text of BUFFER in its place, if it is on show.
It visits a file that another daemon wrote for a game."
  (when-let* (((buffer-live-p buffer))
              (window (get-buffer-window buffer t)))
    (select-window window)
    (let ((name (buffer-name))
          (text (buffer-substring-no-properties (point-min) (point-max))))
      ;; While this marker is there, that daemon takes it that no game has started.
      (delete-file (concat (file-name-sans-extension buffer-file-name) ".unopened"))
      (kill-buffer)
      (set-buffer (window-buffer))
      (life-ls--play-pattern name text))))

(provide 'life-ls-open)
;;; life-ls-open.el ends here
