;;; life-ls-gif.el --- Save a game as a GIF  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The daemon draws it, in the colours that the game's faces have in this frame.

;;; Code:

(require 'color)
(require 'life-ls-commands)

(defun life-ls--hex-color (name)
  "Return the colour NAME as #rrggbb, or nil if this frame does not know it."
  (when-let* ((rgb (and name (color-name-to-rgb name))))
    (apply #'color-rgb-to-hex (append rgb '(2)))))

(defun life-ls--gif-colors ()
  "Return the background and the palette of this buffer's game, as a plist."
  ;; A terminal does not tell its own two colours, only whether it is dark.
  (let* ((dark (eq (frame-parameter nil 'background-mode) 'dark))
         (text (or (life-ls--hex-color (face-foreground 'default)) (if dark "#d4d4d4" "#000000"))))
    (list :background (or (life-ls--hex-color (face-background 'default))
                          (if dark "#1f1f1f" "#ffffff"))
          :palette (vconcat (mapcar (lambda (face)
                                      (or (life-ls--hex-color (if (listp face)
                                                                  (plist-get face :foreground)
                                                                (face-foreground face nil t)))
                                          text))
                                    life-ls--faces)))))

(defun life-ls--read-gif-name ()
  "Halt this buffer's game, and ask where its GIF is to go."
  (life-ls--halt (life-ls--text-game))
  (let* ((buffer (if (buffer-live-p life-ls--source) life-ls--source (current-buffer)))
         (name (concat (file-name-base (or (buffer-file-name buffer) "life")) ".gif"))
         (folder (if (file-remote-p default-directory) "~/" default-directory))
         (file (read-file-name (format-prompt "Save GIF" name) folder
                               (expand-file-name name folder))))
    (life-ls--confirm-file (cond ((file-directory-p file) (expand-file-name name file))
                                 ((string-suffix-p ".gif" file t) file)
                                 (t (concat file ".gif"))))))

(defun life-ls-save-gif (file)
  "Save in FILE a GIF of the text dissolving into this game, and coming back."
  (interactive (list (life-ls--read-gif-name)))
  (when (file-remote-p file)
    (user-error "The daemon cannot write a remote file: choose a local one"))
  (let ((game (life-ls--text-game)))
    (life-ls--halt game)
    (message "Writing %s..." file)
    (life-ls--request :life/saveGif `( :uri ,(life-ls--game-uri game) :path ,(expand-file-name file)
                                       ,@(life-ls--gif-colors)))
    (message "Wrote %s" file)))

(provide 'life-ls-gif)
;;; life-ls-gif.el ends here
