;;; life-ls-color-tests.el --- Colours, looks, rules and GIFs  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; These also run in a realistic configuration.

;;; Code:

(require 'life-ls-text-tests)

(defun life-ls-color-tests--glider (&optional coding)
  "Start on a file in CODING with a glider and a block, in two faces."
  (life-ls-testing-visit (format "%s-%s.txt" life-ls-play-in coding)
                         (encode-coding-string "\n a        wx\n  b       yz\ncde\n\n\n\n" (or coding 'utf-8)))
  (with-silent-modifications
    (while (re-search-forward "\\([a-e]+\\)\\|[w-z]+" nil t)
      (put-text-property (match-beginning 0) (point) 'face (if (match-beginning 1) 'success 'warning))))
  (life-ls-testing-start))

(defun life-ls-color-tests--faces ()
  "Return the face of each live cell in this buffer."
  (save-excursion
    (goto-char (point-min))
    (cl-loop while (search-forward "*" nil t) collect (get-text-property (1- (point)) 'face))))

(defun life-ls-color-tests--shown ()
  "Return this buffer's text as it is displayed."
  (string-trim-right
   (save-excursion
     (goto-char (point-min))
     (cl-loop until (eobp)
              concat (life-ls--shown-text (point) (progn (forward-line) (point))) concat "\n"))))

(life-ls-deftest life-ls-gives-cells-the-faces-of-their-ancestors
  (dolist (life-ls-play-in '(copy buffer))
    (dolist (coding '(utf-8-unix utf-8-dos))
      (life-ls-color-tests--glider coding)
      (life-ls-testing-type "8 y")
      (should (equal (life-ls-color-tests--faces) `(,@(make-list 4 'warning) ,@(make-list 5 'success))))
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

(life-ls-deftest life-ls-keeps-the-faces-in-every-look
  (life-ls-color-tests--glider)
  (dolist (keys '("l" "l" "n"))
    (life-ls-testing-type keys)
    (should (equal (life-ls-color-tests--faces)
                   '(success warning warning success warning warning success success success)))))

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
  (should (equal (life-ls--status :rule) "B3678/S34678"))
  (should (string-prefix-p "The rule is B3678/S34678." (life-ls-testing-last-message))))

(life-ls-deftest life-ls-saves-a-gif-and-asks-before-replacing-one
  (life-ls-color-tests--glider)
  (life-ls-testing-type "g out RET")
  (should (string-prefix-p "GIF89a" (life-ls-testing-bytes "out.gif")))
  (life-ls-testing-write "out.gif" "mine")
  (cl-letf (((symbol-function 'y-or-n-p) #'ignore))
    (should-error (life-ls-testing-type "g out.gif RET") :type 'user-error))
  (should (equal (life-ls-testing-bytes "out.gif") "mine"))
  (should life-ls--on))

(provide 'life-ls-color-tests)
;;; life-ls-color-tests.el ends here
