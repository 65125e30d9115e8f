;;; life-ls-color-tests.el --- Colours, looks, rewinding, the screensaver and GIFs  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; What makes a game worth showing.

;;; Code:

(require 'life-ls-text-tests)

(defun life-ls-color-tests--glider (&optional coding)
  "Start on a file in CODING with a glider and a block, in two faces."
  (life-ls-testing-visit (format "%s-%s.txt" life-ls-play-in coding)
                         (encode-coding-string "\n a        wx\n  b       yz\ncde\n\n\n\n" (or coding 'utf-8)))
  (with-silent-modifications
    (while (re-search-forward "\\([a-e]+\\)\\|[w-z]+" nil t)
      (put-text-property (match-beginning 0) (point) 'face (if (match-beginning 1) 'success 'error))))
  (life-ls-testing-start))

(defun life-ls-color-tests--faces ()
  "Return the face of each live cell in this buffer."
  (save-excursion
    (goto-char (point-min))
    (cl-loop while (search-forward "*" nil t) collect (get-text-property (1- (point)) 'face))))

(defun life-ls-color-tests--shown ()
  "Return this buffer's text as it is displayed."
  (string-trim-right
   (mapconcat (lambda (line)
                (if-let* ((at (text-property-not-all 0 (length line) 'display nil line)))
                    (concat (substring line 0 at) (get-text-property at 'display line)
                            (substring line (next-single-property-change at 'display line (length line))))
                  line))
              (split-string (buffer-string) "\n") "\n")))

(life-ls-deftest life-ls-gives-cells-the-faces-of-their-ancestors
  (dolist (life-ls-play-in '(copy buffer))
    (dolist (coding '(utf-8-unix utf-8-dos))
      (life-ls-color-tests--glider coding)
      (life-ls-testing-type "8 y")
      (should (equal (life-ls-color-tests--faces) `(,@(make-list 4 'error) ,@(make-list 5 'success))))
      (life-ls-testing-type "q"))))

(life-ls-deftest life-ls-marks-births-in-coloured-text-on-request
  (let ((life-ls-highlight-births 'always))
    (life-ls-color-tests--glider)
    (life-ls-testing-type "y"))
  (should (equal (sort (delete-dups (life-ls-color-tests--faces)) #'string<) '(life-ls-born life-ls-cell))))

(life-ls-deftest life-ls-takes-only-the-colour-of-a-face-that-would-mark-dead-cells
  (life-ls-testing-visit "a.txt" "ab  cd  ef\n")
  (put-text-property 1 3 'face '(:foreground "red" :height 2.0))
  (put-text-property 5 7 'face 'underline)
  (life-ls-testing-start)
  (should (equal (seq-uniq (life-ls-color-tests--faces))
                 `((:foreground "red") (:foreground ,(face-attribute 'default :foreground)) nil))))

(life-ls-deftest life-ls-has-three-looks-over-asterisks
  (life-ls-testing-visit "a.txt" "<ab 日>\n<cd   >\n")
  (let ((life-ls-look 'blocks)) (life-ls--play-on-copy 2 14 [1 6] nil))
  (dolist (shown '("<██ ██>\n<██   >" "<** **>\n<**   >" "<ab **>\n<cd   >"))
    (should (equal (life-ls-color-tests--shown) shown))
    (should (equal (buffer-string) "<** **>\n<**   >\n"))
    (life-ls-testing-type "l"))
  (life-ls-testing-type "n")
  (should (equal (life-ls-color-tests--shown) "<** **>\n<**   >"))
  (life-ls-testing-type "M-x life-ls RET")
  (should (equal (life-ls-color-tests--shown) "<██ ██>\n<██   >"))
  (life-ls-testing-type "e")
  (should (equal (life-ls-color-tests--shown) "<     >\n<     >")))

(life-ls-deftest life-ls-leaves-no-look-in-the-text
  (dolist (life-ls-play-in '(copy buffer))
    (dolist (keys '("q" "K"))
      (life-ls-text-tests--blinker (format "%s-%s.txt" life-ls-play-in keys))
      (life-ls-testing-type (concat "l y " keys))
      (should (equal (life-ls-color-tests--shown)
                     (string-trim-right
                      (if (equal keys "q") life-ls-text-tests--text life-ls-text-tests--upright)))))))

(life-ls-deftest life-ls-offers-the-rules-that-look-good-first
  (life-ls-text-tests--blinker)
  (let ((first (aref (life-ls--request :life/rules (make-hash-table)) 1)))
    (cl-letf (((symbol-function 'completing-read)
               (lambda (_ table &rest _)
                 (let* ((metadata (completion-metadata "" table nil))
                        (name (nth 1 (funcall (completion-metadata-get metadata 'display-sort-function)
                                              (all-completions "" table)))))
                   (should (equal (string-trim (funcall (completion-metadata-get metadata 'annotation-function)
                                                        name))
                                  (plist-get first :description)))
                   name))))
      (life-ls-testing-type "r"))
    (should (equal (life-ls--status :rule) (plist-get first :rule))))
  (life-ls-testing-type "r Day SPC & SPC Night RET")
  (should (equal (life-ls--status :rule) "B3678/S34678")))

(life-ls-deftest life-ls-saves-a-gif-and-asks-before-replacing-one
  (life-ls-color-tests--glider)
  (life-ls-testing-type "g out RET")
  (should (string-prefix-p "GIF89a" (life-ls-testing-bytes "out.gif")))
  (life-ls-testing-write "out.gif" "mine")
  (cl-letf (((symbol-function 'y-or-n-p) #'ignore))
    (should-error (life-ls-testing-type "g out.gif RET") :type 'user-error))
  (should (equal (life-ls-testing-bytes "out.gif") "mine"))
  (should life-ls--on))

;;;; In a terminal, because a batch Emacs has no time to pass and no keys that wait

(defconst life-ls-color-tests--code "int a;\n\n\n\n\n\n\n// ab\n// c\n"
  "A C file that settles within a few generations.")

(defun life-ls-color-tests--see-text ()
  "Wait until the terminal Emacs is back in its file, and check that it is untouched."
  (life-ls-eventually (life-ls-testing-ask '(and (equal (buffer-name) "a.c") (not life-ls--games)))
                      (life-ls-testing-screen))
  (should-not (life-ls-testing-ask '(buffer-modified-p))))

(defun life-ls-color-tests--reports (field)
  "Return the values of FIELD in the terminal Emacs's reports since this was last called."
  (life-ls-testing-ask `(delq nil (mapcar (lambda (report) (plist-get report ,field))
                                          (prog1 (reverse reports) (setq reports nil))))))

(life-ls-deftest life-ls-terminal-says-how-it-ended-and-rewinds
  (life-ls-testing-write "a.c" life-ls-color-tests--code)
  (life-ls-testing-terminal
   100 30 (life-ls-testing-arguments
           '(find-file "a.c") '(setq life-ls-speed 100 reports nil) '(set 'life-ls--patience 30)
           '(advice-add 'life-ls--frame :before (lambda (result) (push (plist-get result :report) reports)))))
  (life-ls-testing-keys "C-u" "M-x" "life" "Enter")
  (life-ls-testing-see "^\\(Settled\\|Died out\\) at generation [0-9]+")
  (life-ls-testing-keys "q")
  (life-ls-color-tests--see-text)
  (should (life-ls-color-tests--reports :rewinding))
  ;; Keys that skip the rewind stay out of the text.
  (life-ls-testing-keys "M-x" "life" "Enter" "3yqqyy b")
  (life-ls-testing-see "key is ignored")
  (life-ls-color-tests--see-text)
  (life-ls-color-tests--reports :rewinding)
  ;; Neither a program nor the setting has one.
  (life-ls-testing-keys "M-x" "life" "Enter" "3y")
  (life-ls-testing-see "Generation 3:")
  (life-ls-testing-ask '(progn (life-ls-restore) (setq life-ls-rewind nil)))
  (life-ls-testing-keys "M-x" "life" "Enter" "3y")
  (life-ls-testing-see "Generation 3:")
  (life-ls-testing-keys "q")
  (life-ls-color-tests--see-text)
  (should-not (life-ls-color-tests--reports :rewinding))
  ;; Nor does a stuck daemon hold up quitting.
  (life-ls-testing-keys "M-x" "life" "Enter" "3y")
  (life-ls-testing-see "Generation 3:")
  (life-ls-testing-ask '(progn (setq life-ls-rewind t) (set 'life-ls--patience 0.5)
                               (set-process-filter life-ls--process t)))
  (life-ls-testing-keys "q")
  (life-ls-color-tests--see-text))

(life-ls-deftest life-ls-terminal-is-a-screensaver
  (life-ls-testing-write "a.c" life-ls-color-tests--code)
  (life-ls-testing-terminal
   100 30 (life-ls-testing-arguments
           '(find-file "a.c") '(require 'zone)
           '(setq life-ls-speed 100 reports nil zone-programs [zone-pgm-life-ls])
           '(advice-add 'life-ls--frame :before (lambda (result) (push (plist-get result :report) reports)))))
  (life-ls-testing-ask '(progn (run-at-time 0 nil 'zone) nil))
  (life-ls-eventually (life-ls-color-tests--reports :ending))
  (life-ls-eventually (life-ls-color-tests--reports :rewinding))
  (dolist (keys '(("xxx") ("Enter") ("C-x" "C-t") ("M-d") ("DC")))
    (life-ls-testing-see "Any key ends the screensaver\\|Settled\\|Died")
    (apply #'life-ls-testing-keys keys)
    (life-ls-color-tests--see-text)
    (life-ls-testing-keys "M-x" "life-ls-zone" "Enter")
    (life-ls-eventually (life-ls-testing-ask '(and life-ls--games t))))
  (life-ls-testing-keys "xyz")
  (life-ls-testing-see "^yzint a;"))

(provide 'life-ls-color-tests)
;;; life-ls-color-tests.el ends here
