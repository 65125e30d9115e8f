;;; life-ls-fault-tests.el --- Kill the daemon and Emacs, and find the text  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The moments are random but seeded.  LIFE_LS_ROUNDS sets how many there are.

;;; Code:

(require 'life-ls-testing)

(defconst life-ls-fault-tests--saved "keep\nint main(void) {\n\treturn 日本;\n}\nkeep\n"
  "What the file holds at first.")

(defconst life-ls-fault-tests--text (concat life-ls-fault-tests--saved "unsaved\n")
  "What the buffer holds when its game starts.")

(defun life-ls-fault-tests--seeds (usual)
  "Return the seeds to try, which are USUAL in number unless more are asked for."
  (number-sequence 1 (string-to-number (or (getenv "LIFE_LS_ROUNDS") (number-to-string usual)))))

(defun life-ls-fault-tests--start (file)
  "Visit FILE, make an edit, and start a game."
  (find-file file)
  (goto-char (point-max))
  (insert "unsaved\n")
  (life-ls-testing-start 2 4))

(defun life-ls-fault-tests--move (may-save)
  "Do something at random in this buffer's game, a save too if MAY-SAVE."
  (pcase (random (if may-save 8 7))
    ((or 0 1) (life-ls-step (1+ (random 50))))
    (2 (life-ls-step-back (min 1 (life-ls--status :generation))))
    (3 (life-ls-play))
    (4 (accept-process-output nil 0.01))
    (5 (life-ls-pause)
       (when life-ls--on
         (goto-char (point-min))
         (forward-line 2)
         (insert "*")))
    (6 (life-ls))
    (7 (save-buffer))))

(life-ls-deftest-in-buffer life-ls-survives-the-death-of-the-daemon
  (dolist (seed (life-ls-fault-tests--seeds 20))
    (ert-info ((format "seed %d" seed))
      (random (number-to-string seed))
      (let ((file (format "%d.txt" seed))
            (life-ls-speed 200))
        (life-ls-testing-write file life-ls-fault-tests--saved)
        (life-ls-fault-tests--start file)
        (let ((daemon life-ls--process))
          (run-at-time (/ (random 60) 1000.0) nil #'kill-process daemon)
          (while (and life-ls--on (process-live-p daemon))
            (life-ls-fault-tests--move t)))
        (life-ls-eventually (not life-ls--on))
        (should (equal (buffer-string) life-ls-fault-tests--text))
        (should (member (decode-coding-string (life-ls-testing-bytes file) 'utf-8)
                        (list life-ls-fault-tests--saved life-ls-fault-tests--text)))))))

(life-ls-deftest-in-buffer life-ls-gives-the-text-back-when-the-daemon-hangs
  (life-ls-testing-write "a.txt" life-ls-fault-tests--saved)
  ;; Behind a shell, the daemon can be suspended without Emacs knowing.
  (life-ls-testing-write "wrapper" (format "#!/bin/sh\nsh -c 'echo $$ >pid; exec \"$0\" serve' %s\nexit\n"
                                           (shell-quote-argument (life-ls--find-program))))
  (set-file-modes "wrapper" #o700)
  (let ((life-ls-program (expand-file-name "wrapper")))
    (life-ls-fault-tests--start "a.txt"))
  (signal-process (string-to-number (life-ls-testing-bytes "pid")) 'stop)
  (life-ls-testing-type "q")
  (should (life-ls--running-p))
  (should (equal (buffer-string) life-ls-fault-tests--text)))

(life-ls-deftest-in-buffer life-ls-offers-nothing-once-the-text-is-back-and-saved
  (life-ls-testing-write "a.txt" life-ls-fault-tests--saved)
  (life-ls-fault-tests--start "a.txt")
  (let ((daemon (process-id life-ls--process)))
    (life-ls-restart)
    (should-not (process-attributes daemon)))
  (should (equal (buffer-string) life-ls-fault-tests--text))
  (should (life-ls-testing-journal))
  (life-ls-testing-type "soon C-x C-s C-x k RET C-x C-f ~/a.txt RET")
  (should (string-match-p "soon" (buffer-string)))
  (should-not (life-ls-testing-journal)))

(defun life-ls-fault-tests-victim (file seed)
  "Play at random from SEED on FILE, until killed."
  (random (number-to-string seed))
  (setq life-ls-play-in 'buffer
        transient-mark-mode t create-lockfiles nil make-backup-files nil inhibit-message t)
  (life-ls-fault-tests--start file)
  (princ (format "daemon %d\n" (process-id life-ls--process)) #'external-debugging-output)
  (while t (life-ls-fault-tests--move (zerop (% seed 3)))))

(defun life-ls-fault-tests--other-editor (file seed)
  "Have another Emacs play on FILE from SEED, and return a function to kill it."
  (life-ls-testing-write file life-ls-fault-tests--saved)
  (let* ((process (apply #'life-ls-testing-process "victim" life-ls-testing-emacs "--batch"
                         (life-ls-testing-arguments
                          '(require 'life-ls-fault-tests)
                          `(life-ls-fault-tests-victim ,(expand-file-name file) ,seed))))
         (daemon (progn
                   (life-ls-eventually
                    (string-match "daemon \\([0-9]+\\)\n" (life-ls-testing-output process))
                    (life-ls-testing-output process))
                   (string-to-number (match-string 1 (life-ls-testing-output process))))))
    (lambda ()
      (should (process-live-p process))
      ;; Odd seeds stand for a power cut, which gives the daemon no last word.
      (signal-process process 'stop)
      (when (cl-oddp seed) (signal-process daemon 'kill))
      (kill-process process)
      (life-ls-testing-await-end daemon))))

(life-ls-deftest-in-buffer life-ls-offers-the-text-after-the-death-of-emacs
  (dolist (seed (life-ls-fault-tests--seeds 3))
    (ert-info ((format "seed %d" seed))
      (random (number-to-string seed))
      (let* ((file (format "%d.txt" seed))
             (kill (life-ls-fault-tests--other-editor file seed)))
        (sleep-for (/ (random 200) 1000.0))
        (funcall kill)
        (find-file file)
        (let ((lost (not (equal (buffer-string) life-ls-fault-tests--text))))
          (should (eq (life-ls-testing-answer-offer ?y) lost)))
        (should (equal (buffer-string) life-ls-fault-tests--text))
        (save-buffer)
        (should-not (life-ls-testing-journal))))))

(life-ls-deftest-in-buffer life-ls-keeps-the-journals-of-two-editors-apart
  (let ((kill (life-ls-fault-tests--other-editor "a.txt" 1)))
    (find-file "a.txt")
    (should-not (life-ls-testing-answer-offer ?y))
    (life-ls-testing-start)
    (life-ls-testing-type "y q")
    (kill-buffer)
    (funcall kill))
  (find-file "~/a.txt")
  (should (life-ls-testing-answer-offer ?n))
  (should (equal (buffer-string) life-ls-fault-tests--saved))
  (life-ls-recover)
  (should (equal (buffer-string) life-ls-fault-tests--text)))

(life-ls-deftest-in-buffer life-ls-offers-nothing-older-than-a-save
  (life-ls-testing-write "a.txt" life-ls-fault-tests--saved)
  (life-ls-fault-tests--start "a.txt")
  (life-ls-testing-type "y n M-> later RET C-x C-s")
  ;; The daemon writes a new entry, and then retires the old one.
  (life-ls-eventually
   (ignore-error file-missing
     (equal (mapcar (lambda (file) (string-suffix-p "later\n" (life-ls-testing-bytes file)))
                    (life-ls-testing-journal))
            '(t))))
  (kill-process life-ls--process)
  (life-ls-eventually (not life-ls--on))
  (kill-buffer)
  (find-file "~/a.txt")
  (should-not (life-ls-testing-answer-offer ?y))
  (should (equal (buffer-string) (concat life-ls-fault-tests--text "later\n"))))

(life-ls-deftest-in-buffer life-ls-compares-and-discards-an-offer
  (funcall (life-ls-fault-tests--other-editor "a.txt" 1))
  (find-file "a.txt")
  (should (life-ls-testing-answer-offer ?c))
  (with-current-buffer "*Diff*" (should (string-match-p "^\\+unsaved$" (buffer-string))))
  (kill-buffer "a.txt")
  (find-file "~/a.txt")
  (should (life-ls-testing-answer-offer ?d))
  (should-not (life-ls-testing-journal)))

(life-ls-deftest-in-buffer life-ls-finds-the-text-of-a-renamed-file
  (funcall (life-ls-fault-tests--other-editor "old name é.txt" 2))
  (rename-file "old name é.txt" "new.txt")
  (find-file "new.txt")
  (life-ls-testing-type "M-x life-ls-recover RET RET")
  (should (equal (buffer-name) "*recovered old name é.txt*"))
  (should (equal (buffer-string) life-ls-fault-tests--text)))

(life-ls-deftest-in-buffer life-ls-does-not-start-without-its-journal
  ;; Unlike permissions, a file in the folder's place stops the superuser too.
  (life-ls-testing-write "state" "")
  (life-ls-testing-write "a.txt" life-ls-fault-tests--saved)
  (should (string-match-p "journal" (cadr (should-error (life-ls-fault-tests--start "a.txt")))))
  (should (equal (buffer-string) life-ls-fault-tests--text))
  (should-not (or life-ls--on buffer-read-only))
  (let ((life-ls-journal nil)) (life-ls-testing-start))
  (should life-ls--on))

(life-ls-deftest-in-buffer life-ls-keeps-the-text-through-random-edits
  (dolist (seed (life-ls-fault-tests--seeds 20))
    (ert-info ((format "seed %d" seed))
      (random (number-to-string seed))
      (life-ls-testing-visit (format "%d.txt" seed) "<\n>\nab\ncd e\n\nfgh\n[\n]\n")
      (life-ls-testing-start 3 6)
      (let ((above "") (below "")
            (scraps ["x" "\n" "é" "😀" "\r" "\r\n" "\t" "\0"]))
        (dotimes (_ 25)
          (life-ls-pause)
          (let ((scrap (seq-random-elt scraps)))
            (pcase (random 5)
              (0 (goto-char 2) (insert scrap) (setq above (concat scrap above)))
              (1 (goto-char (- (point-max) 2)) (insert scrap) (setq below (concat below scrap)))
              (2 (unless (string-empty-p above)
                   (delete-region 2 3)
                   (setq above (substring above 1))))
              (3 (goto-char 1) (search-forward ">") (forward-line 2) (insert " *"))
              (4 (life-ls) (life-ls-step)))))
        (life-ls-restore)
        (should (equal (buffer-string)
                       (concat "<" above "\n>\nab\ncd e\n\nfgh\n[\n" below "]\n")))))))

(provide 'life-ls-fault-tests)
;;; life-ls-fault-tests.el ends here
