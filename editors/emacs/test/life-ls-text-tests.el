;;; life-ls-text-tests.el --- The y/n game, and the text that it gives back  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; These type keys at a buffer, with the real daemon behind it.

;;; Code:

(require 'life-ls-testing)

(defconst life-ls-text-tests--text "above\n\n abc\n\nbelow\n"
  "A text whose lines 2 to 4 are a blinker.")

(defconst life-ls-text-tests--across "above\n\n ***\n\nbelow\n"
  "The picture of `life-ls-text-tests--text' at even generations.")

(defconst life-ls-text-tests--upright "above\n  *\n  *\n  *\nbelow\n"
  "The picture of `life-ls-text-tests--text' at odd generations.")

(defun life-ls-text-tests--blinker (&optional file)
  "Visit FILE with `life-ls-text-tests--text', and start on its blinker."
  (life-ls-testing-visit (or file "a.txt") life-ls-text-tests--text)
  (life-ls-testing-start 2 4))

(life-ls-deftest life-ls-steps-forward-and-back
  (life-ls-text-tests--blinker)
  (should (equal (buffer-string) life-ls-text-tests--across))
  (life-ls-testing-type "y")
  (should (equal (buffer-string) life-ls-text-tests--upright))
  (should (string-prefix-p "Generation 1: population 3, births 2, deaths 2" (life-ls--prompt)))
  (life-ls-testing-type "SPC 1 0 y b DEL C-u y")
  (should (= (life-ls--status :generation) 14))
  (should (equal (buffer-string) life-ls-text-tests--across))
  (life-ls-testing-type "q")
  (should (equal (buffer-string) life-ls-text-tests--text)))

(life-ls-deftest life-ls-knows-the-r-pentomino
  (life-ls-testing-visit "a.txt" " ab\ncd\n e\n")
  (life-ls-testing-start)
  (life-ls-testing-type "1 1 0 3 y")
  (should (= (life-ls--status :population) 116)))

(life-ls-deftest life-ls-plays-and-halts
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "+ + + - p")
  (should (equal (life-ls--speed-label) "40/s"))
  (life-ls-eventually (> (life-ls--status :generation) 5))
  (life-ls-testing-type "p")
  (let ((generation (life-ls--status :generation)))
    (accept-process-output nil 0.1)
    (life-ls--run life-ls--game "life.status")
    (should (= (life-ls--status :generation) generation))))

(life-ls-deftest life-ls-halts-a-long-step
  (life-ls-testing-visit "a.txt" "ab\ncde\n f\n")
  (let ((life-ls-rule "B2/S")) (life-ls-testing-start))
  (let ((noninteractive nil)) (life-ls-step 1000000000))
  (should (life-ls--game-calls life-ls--game))
  (life-ls-testing-type "p y")
  (should (= (life-ls--status :generation) 1)))

(life-ls-deftest life-ls-sets-the-rule-and-erases
  (life-ls-text-tests--blinker)
  (should-error (life-ls-set-rule "B9/S") :type 'user-error)
  (life-ls-testing-type "r B2/S RET y")
  (should (equal (buffer-string) "above\n * *\n\n * *\nbelow\n"))
  (life-ls-testing-type "e")
  (should (equal (buffer-string) "above\n\n\n\nbelow\n")))

(life-ls-deftest life-ls-has-dead-edges-on-request
  (life-ls-testing-visit "a.txt" "abc\n")
  (let ((life-ls-edges 'dead)) (life-ls-testing-start))
  (life-ls-testing-type "y")
  (should (= (life-ls--status :population) 1)))

(life-ls-deftest life-ls-plays-on-the-window-with-no-mark
  (life-ls-testing-visit "a.txt" (apply #'concat (make-list 100 "ab\n")))
  (call-interactively #'life-ls)
  (should (= (count-matches "^\\*\\*$" 1 (point-max)) (window-body-height))))

(life-ls-deftest life-ls-gives-a-short-buffer-room
  (life-ls-testing-visit "a.txt" "abc")
  (call-interactively #'life-ls)
  (life-ls-testing-type "y")
  (should (string-prefix-p " *\n *\n\n" (buffer-string)))
  (life-ls-testing-type "q")
  (should (equal (buffer-string) "abc")))

(life-ls-deftest life-ls-pauses-for-editing
  (life-ls-text-tests--blinker "a.c")
  (life-ls-testing-type "y n")
  (should (and overwrite-mode cursor-type))
  (should (= (line-number-at-pos) 2))
  (forward-line)
  (life-ls-testing-type "SPC * * * M-x life-ls RET")
  (should (equal (buffer-string) "above\n  *\n ***\n  *\nbelow\n"))
  (life-ls-testing-type "y")
  (should (equal (list (life-ls--status :generation) (life-ls--status :population)) '(2 8)))
  (life-ls-testing-type "q")
  (should (equal (buffer-string) life-ls-text-tests--text))
  (should-not (buffer-modified-p)))

(life-ls-deftest life-ls-marks-births
  (life-ls-text-tests--blinker)
  (cl-flet ((faces () (mapcar (lambda (point) (get-text-property point 'face)) '(9 13 17))))
    (life-ls-testing-type "y")
    (should (equal (faces) '(life-ls-born life-ls-cell life-ls-born)))
    (let ((life-ls-highlight-births nil)) (life-ls-testing-type "y y"))
    (should (equal (faces) '(life-ls-cell life-ls-cell life-ls-cell)))))

(life-ls-deftest life-ls-gives-the-collector-its-threshold-back
  (let ((before gc-cons-threshold))
    (dolist (life-ls-play-in '(copy buffer))
      (life-ls-text-tests--blinker (symbol-name life-ls-play-in))
      (should (> gc-cons-threshold before))
      (life-ls-testing-type "q")
      (should (= gc-cons-threshold before)))))

(life-ls-deftest life-ls-starts-at-once-on-request
  (life-ls-testing-visit "a.txt" life-ls-text-tests--text)
  (pcase-dolist (`(,setting ,prefix ,playing) '((nil "C-u" t) (t "" t) (t "C-u" nil)))
    (let ((life-ls-start-playing setting))
      (life-ls-testing-type (concat prefix " M-x life-ls RET")))
    (should (eq (and (life-ls--playing-p) t) playing))
    (life-ls-restore)))

(life-ls-deftest life-ls-refuses-a-blank-region
  (life-ls-testing-visit "a.txt" "a\n  \n\nb\n")
  (should-error (life-ls-testing-start 2 3) :type 'user-error)
  (should-not (or life-ls--on buffer-read-only flymake-mode (life-ls-testing-open-p)))
  (should (equal (buffer-string) "a\n  \n\nb\n")))

(life-ls-deftest life-ls-says-how-to-install-the-program
  (let ((life-ls-program "no-such-life-ls"))
    (should (string-match-p "cargo install"
                            (cadr (should-error (life-ls-text-tests--blinker)))))))

(life-ls-deftest life-ls-plays-in-several-buffers
  (life-ls-text-tests--blinker "a.txt")
  (life-ls-text-tests--blinker "b.txt")
  (life-ls-testing-type "y")
  (should (equal (buffer-string) life-ls-text-tests--upright))
  (with-current-buffer "*life: a.txt*" (should (equal (buffer-string) life-ls-text-tests--across))))

(provide 'life-ls-text-tests)
;;; life-ls-text-tests.el ends here
