;;; life-ls-bench.el --- Frame rates in a terminal, beside life.el  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Each contestant draws every generation in the same terminal Emacs, in
;; a window of 200 by 60.  They take turns, and the medians are shown.

;;; Code:

(require 'life)
(require 'life-ls-testing)

(defconst life-ls-bench--frames 200
  "The generations in one run.")

(defun life-ls-bench--soup ()
  "Return 60 lines of 200 columns, with the same half of them filled each time."
  (random "life-ls")
  (cl-loop repeat 60
           concat (concat (cl-loop repeat 200 collect (if (zerop (random 2)) ?x ?\s)) "\n")))

(defun life-ls-bench--rate (step)
  "Return how many times a second STEP can be called and its result drawn."
  (redisplay t)
  (garbage-collect)
  (let ((start (float-time)))
    (dotimes (_ life-ls-bench--frames)
      (funcall step)
      (redisplay t))
    (/ life-ls-bench--frames (- (float-time) start))))

(defun life-ls-bench--play ()
  "Play at one generation a frame and the top rate, and return the rate reached."
  (setf (life-ls--game-speed life-ls--game) 160)
  (let ((start (float-time)))
    (life-ls-play)
    (while (< (life-ls--status :generation) life-ls-bench--frames)
      (sit-for 0.05))
    (/ (life-ls--status :generation) (- (float-time) start))))

(defun life-ls-bench--ours (mode playing &optional megabytes place)
  "Return our rate in the major MODE, either PLAYING or stepping.
The soup has MEGABYTES of other text above it.  PLACE is for `life-ls-play-in'."
  (switch-to-buffer (generate-new-buffer "soup"))
  (funcall mode)
  (dotimes (_ (* 10000 (or megabytes 0)))
    (insert (make-string 99 ?x) "\n"))
  (save-excursion (insert (life-ls-bench--soup)))
  (set-window-start nil (point))
  (let ((life-ls-play-in (or place 'copy))) (call-interactively #'life-ls))
  (garbage-collect)
  (prog1 (if playing (life-ls-bench--play) (life-ls-bench--rate #'life-ls-step))
    (life-ls-restore)
    (kill-buffer)))

(defun life-ls-bench--built-in ()
  "Return the rate of life.el, given the same soup as its pattern."
  (let ((life-patterns (list (split-string (string-replace "x" "@" (life-ls-bench--soup)) "\n" t))))
    (life-setup))
  (prog1 (life-ls-bench--rate (lambda ()
                                (let ((inhibit-read-only t))
                                  (life-grim-reaper)
                                  (life-expand-plane-if-needed)
                                  (life-increment-generation)
                                  (goto-char life-window-start)
                                  (recenter 0))))
    (kill-buffer)))

(defconst life-ls-bench--contestants
  '(("life.el" life-ls-bench--built-in)
    ("playing, text-mode" life-ls-bench--ours text-mode t)
    ("playing, c-mode" life-ls-bench--ours c-mode t)
    ("playing, in 100 MB" life-ls-bench--ours text-mode t 100)
    ("stepping, births shown, c-mode" life-ls-bench--ours c-mode nil)
    ("playing in the buffer, in 100 MB" life-ls-bench--ours text-mode t 100 buffer))
  "Each contestant as (NAME . CALL), with the peer first.")

(defun life-ls-bench ()
  "Run the benchmark, and print a table."
  (life-ls-testing--call
   (lambda ()
     (life-ls-testing-terminal
      203 63 `(,@(life-ls-testing-arguments)
               "-l" ,(expand-file-name "dev/life-ls-bench.el" life-ls-testing-sources)))
     (let* ((rounds (cl-loop repeat 3 collect
                             (cl-loop for (_ . call) in life-ls-bench--contestants
                                      collect (life-ls-testing-ask
                                               `(apply ',(car call) ',(cdr call))))))
            (rates (apply #'cl-mapcar (lambda (&rest rates) (nth 1 (sort rates #'<))) rounds)))
       (princ (format "Emacs %s: generations drawn a second, and against life.el\n" emacs-version))
       (cl-loop for (name) in life-ls-bench--contestants for rate in rates
                do (princ (format "%-36s %5.0f %5.1fx\n" name rate (/ rate (car rates)))))))))

(provide 'life-ls-bench)
;;; life-ls-bench.el ends here
