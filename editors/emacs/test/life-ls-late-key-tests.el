;;; life-ls-late-key-tests.el --- Keys that come after a game's end  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; None of the game's may land in the user's text, and any other must.

;;; Code:

(require 'life-ls-text-tests)

(life-ls-deftest life-ls-takes-no-key-after-its-buffer-is-killed
  (dolist (life-ls-play-in '(copy buffer))
    (life-ls-text-tests--blinker (format "%s.txt" life-ls-play-in))
    (life-ls-testing-type "y C-x k RET")
    (switch-to-buffer (generate-new-buffer "next"))
    (life-ls-testing-type "y y x y")
    (should (equal (buffer-string) "xy"))))

(life-ls-deftest life-ls-takes-the-keys-back-from-its-canvas
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "c")
  (set-window-buffer (get-buffer-window "*life: a.txt*") "a.txt")
  (life-ls-testing-type "q y")
  (should (equal (buffer-string) life-ls-text-tests--upright)))

(life-ls-deftest life-ls-goes-on-after-a-canvas-and-its-help-close
  (life-ls-text-tests--blinker)
  (life-ls-testing-type "? c ? q y")
  (should (equal (buffer-string) life-ls-text-tests--upright))
  (should (equal (life-ls--game-buffers life-ls--game) (list (current-buffer)))))

(life-ls-deftest life-ls-takes-no-key-after-spare-escapes
  (life-ls-testing-visit "a.txt" "abc\n")
  (dolist (escapes '(4 5 6 7))
    (life-ls-testing-start)
    (execute-kbd-macro (vconcat (make-vector escapes ?\e) "yyy"))
    (set-buffer (window-buffer))
    (should (equal (cons (buffer-name) (buffer-string)) '("a.txt" . "abc\n")))))

(defun life-ls-late-key-tests--rest (seconds)
  "Free the keys if a rest of SECONDS would, since a batch Emacs is never idle."
  (dolist (timer timer-idle-list)
    (when (and (eq (timer--function timer) #'life-ls--free-keys)
               (<= (float-time (timer--time timer)) seconds))
      (timer-event-handler timer))))

(life-ls-deftest-in-buffer life-ls-takes-no-key-until-a-rest-after-the-daemon-dies
  (life-ls-testing-visit "a.txt" "abc\n")
  (life-ls-testing-start)
  ;; The user has watched for ten minutes, which is no part of the rest.
  (cl-letf (((symbol-function 'current-idle-time) (lambda () 600)))
    (kill-process life-ls--process)
    (life-ls-eventually (not life-ls--on)))
  (goto-char (point-max))
  (life-ls-late-key-tests--rest 601)
  (life-ls-testing-type "q q")
  (life-ls-late-key-tests--rest 1)
  (life-ls-testing-type "b")
  (life-ls-late-key-tests--rest 2)
  (life-ls-testing-type "y q")
  (should (equal (buffer-string) "abc\nyq")))

(provide 'life-ls-late-key-tests)
;;; life-ls-late-key-tests.el ends here
