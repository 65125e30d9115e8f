;;; life-ls-bench.el --- Frame rates in a terminal, beside life.el  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Each contestant draws every generation in the same terminal Emacs, in a
;; window of 200 by 60.  They take turns, and the medians are shown.  Some
;; run once, such as those in large buffers, where most time goes on starting.

;;; Code:

(require 'life)
(require 'life-ls-testing)

(defconst life-ls-bench--frames 120
  "The generations in one run.")

(defun life-ls-bench--soup ()
  "Return 60 lines of 200 columns, with the same half of them filled each time."
  (random "life-ls")
  (cl-loop repeat 60
           concat (concat (cl-loop repeat 200 collect (if (zerop (random 2)) ?x ?\s)) "\n")))

(defun life-ls-bench--code ()
  "Return 60 lines of 200 columns of this package's source, with no indentation."
  (with-temp-buffer
    (insert-file-contents (expand-file-name "life-ls-original.el" life-ls-testing-sources))
    (flush-lines "^ *;")
    (let ((text (string-join (split-string (buffer-string)) " ")))
      (mapconcat (lambda (line) (concat line "\n")) (seq-take (seq-partition text 200) 60) ""))))

(defun life-ls-bench--measure (run)
  "Call RUN, whose value is the number of frames that it has drawn.
Return the frames a second, and Emacs's milliseconds of processor time a frame."
  (redisplay t)
  (garbage-collect)
  (let* ((start (float-time))
         (used (get-internal-run-time))
         (frames (funcall run)))
    (list (/ frames (- (float-time) start))
          (/ (* 1000 (float-time (time-subtract (get-internal-run-time) used))) frames))))

(defun life-ls-bench--stepping (step)
  "Call STEP for each frame of a run, draw the result, and return their number."
  (dotimes (_ life-ls-bench--frames)
    (funcall step)
    (redisplay t))
  life-ls-bench--frames)

(defun life-ls-bench--playing ()
  "Play at one generation a frame and the top rate, and return the frames drawn."
  (setf (life-ls--game-speed life-ls--game) 160)
  (life-ls-play)
  (while (and (life-ls--playing-p) (< (life-ls--status :generation) life-ls-bench--frames))
    (sit-for 0.05))
  (life-ls--status :generation))

(defun life-ls-bench--colored-soup ()
  "Return the soup, with one of six faces at random on each five characters."
  (let ((faces [nil font-lock-keyword-face font-lock-string-face font-lock-comment-face
                    font-lock-type-face font-lock-function-name-face]))
    (mapconcat (lambda (word) (propertize word 'font-lock-face (seq-random-elt faces)))
               (seq-partition (life-ls-bench--soup) 5) "")))

(cl-defun life-ls-bench--ours (&key (text #'life-ls-bench--soup) (mode #'text-mode) stepping
                                    (look 'asterisks) (megabytes 0) (place 'copy))
  "Measure a game on the value of TEXT in MODE, either playing or STEPPING.
It has MEGABYTES of other text above it.
LOOK is for `life-ls-look', and PLACE for `life-ls-play-in'."
  (switch-to-buffer (generate-new-buffer "bench"))
  (buffer-disable-undo)
  (funcall mode)
  (font-lock-mode)
  (let ((megabyte (string-join (make-list 10000 (concat (make-string 99 ?x) "\n")))))
    (dotimes (_ megabytes) (insert megabyte)))
  (save-excursion (insert (funcall text)))
  (set-window-start nil (point))
  (redisplay t)
  (let ((life-ls-play-in place) (life-ls-look look)) (call-interactively #'life-ls))
  (prog1 (life-ls-bench--measure (if stepping
                                     (apply-partially #'life-ls-bench--stepping #'life-ls-step)
                                   #'life-ls-bench--playing))
    (life-ls-restore)
    (kill-buffer)))

(defun life-ls-bench--built-in ()
  "Measure life.el, given the same soup as its pattern."
  (let ((life-patterns (list (split-string (string-replace "x" "@" (life-ls-bench--soup)) "\n" t))))
    (life-setup))
  (prog1 (life-ls-bench--measure
          (apply-partially #'life-ls-bench--stepping
                           (lambda ()
                             (let ((inhibit-read-only t))
                               (life-grim-reaper)
                               (life-expand-plane-if-needed)
                               (life-increment-generation)
                               (goto-char life-window-start)
                               (recenter 0)))))
    (kill-buffer)))

(defconst life-ls-bench--contestants
  '(("life.el" 3 life-ls-bench--built-in)
    ("playing plain text" 3 life-ls-bench--ours)
    ("playing code, in its colours" 3 life-ls-bench--ours
     :text life-ls-bench--code :mode emacs-lisp-mode)
    ("playing a soup in six colours" 3 life-ls-bench--ours :text life-ls-bench--colored-soup)
    ("the same, as letters" 1 life-ls-bench--ours :text life-ls-bench--colored-soup :look letters)
    ("stepping plain text, births shown" 1 life-ls-bench--ours :stepping t)
    ("playing in 100 MB" 1 life-ls-bench--ours :megabytes 100)
    ("playing in the buffer, in 10 MB" 1 life-ls-bench--ours :megabytes 10 :place buffer))
  "Each contestant as (NAME RUNS . CALL), with the peer first.")

(defun life-ls-bench--run-all ()
  "Return for each contestant its name and the measure of its median run."
  (let ((results (mapcar (lambda (it) (list (car it))) life-ls-bench--contestants)))
    ;; The single runs come last, so that their garbage slows no other.
    (dolist (round '(3 2 1))
      (pcase-dolist (`(,name ,runs ,function . ,arguments) life-ls-bench--contestants)
        (when (<= round runs)
          (push (life-ls-testing-ask `(apply ',function ',arguments)) (cdr (assoc name results))))))
    (mapcar (pcase-lambda (`(,name . ,runs))
              (cons name (nth (/ (length runs) 2) (seq-sort-by #'car #'< runs))))
            results)))

(defun life-ls-bench ()
  "Run the benchmark, and print a table."
  (life-ls-testing--call
   (lambda ()
     (life-ls-testing-terminal
      203 63 `(,@(life-ls-testing-arguments)
               "-l" ,(expand-file-name "dev/life-ls-bench.el" life-ls-testing-sources)))
     (let ((results (life-ls-bench--run-all)))
       (princ (format "%-36s %9s %8s %11s\n" (concat "Emacs " emacs-version)
                      "frames/s" "life.el" "CPU a frame"))
       (pcase-dolist (`(,name ,rate ,cost) results)
         (princ (format "%-36s %9.0f %7.1fx %8.1f ms\n" name rate (/ rate (cadar results)) cost)))))))

(provide 'life-ls-bench)
;;; life-ls-bench.el ends here
