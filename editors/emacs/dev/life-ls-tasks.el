;;; life-ls-tasks.el --- What the Makefile's targets do  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; Each task runs in a batch Emacs, and builds in a temporary folder.

;;; Code:

(require 'checkdoc)
(require 'ert)
(require 'lisp-mnt)
(require 'package)

(defvar package-lint-main-file)
(declare-function package-lint-buffer "package-lint")

;; The native compiler would take the processor from the tests.
(set (if (version< emacs-version "29") 'native-comp-deferred-compilation 'native-comp-jit-compilation)
     nil)

(defconst life-ls-tasks--root
  (file-name-directory (directory-file-name (file-name-directory load-file-name)))
  "The folder of the package's sources.")

(defun life-ls-tasks--files (folder &optional regexp)
  "Return the Lisp files of FOLDER, under the root, or those that match REGEXP."
  (directory-files (expand-file-name folder life-ls-tasks--root) t
                   (or regexp "\\`life-ls.*\\.el\\'")))

(defun life-ls-tasks--scratch ()
  "Return a folder that is deleted with the end of this Emacs."
  (let ((folder (make-temp-file "life-ls-build" t)))
    (add-hook 'kill-emacs-hook (lambda () (delete-directory folder t)) 100)
    folder))

(defun life-ls-tasks--add-folders ()
  "Put the package and its test folder on `load-path'."
  (dolist (folder '("." "test"))
    (push (expand-file-name folder life-ls-tasks--root) load-path)))

(defun life-ls-tasks--compile (files folder)
  "Compile FILES into FOLDER, with warnings as errors, and say whether all did."
  ;; Another Emacs does it, so that this one loads only the compiled files.
  (with-temp-buffer
    (prog1 (eql 0 (apply #'call-process (expand-file-name invocation-name invocation-directory)
                         nil t nil "-Q" "--batch"
                         "-L" life-ls-tasks--root
                         "-L" (expand-file-name "test" life-ls-tasks--root)
                         "--eval"
                         (prin1-to-string
                          `(setq byte-compile-error-on-warn t
                                 byte-compile-dest-file-function
                                 (lambda (file)
                                   (expand-file-name (concat (file-name-nondirectory file) "c")
                                                     ,folder))))
                         "-f" "batch-byte-compile" files))
      (princ (buffer-string)))))

(defun life-ls-tasks--build ()
  "Compile the package, and put the result and the test folder on `load-path'."
  (let ((folder (life-ls-tasks--scratch)))
    ;; Emacs warns, in a window, of a compiled file with no source beside it.
    (dolist (file (life-ls-tasks--files "."))
      (copy-file file (file-name-as-directory folder) nil t))
    (unless (life-ls-tasks--compile (life-ls-tasks--files ".") folder)
      (kill-emacs 1))
    (life-ls-tasks--add-folders)
    (push folder load-path)))

(defun life-ls-tasks-test ()
  "Run every test.
The variable TESTS may hold a regexp for the names of some."
  (life-ls-tasks--build)
  (dolist (file (life-ls-tasks--files "test" "-tests\\.el\\'"))
    (require (intern (file-name-base file))))
  (ert-run-tests-batch-and-exit (or (getenv "TESTS") t)))

(defun life-ls-tasks-bench ()
  "Print the frame rates of this package and of life.el."
  (life-ls-tasks--build)
  (load (expand-file-name "dev/life-ls-bench" life-ls-tasks--root) nil t)
  ;; Left unhandled, an error would end this Emacs before it has ended the other.
  (condition-case problem (funcall (intern "life-ls-bench"))
    (error (error "The benchmark failed: %S" problem))))

(defun life-ls-tasks--checkdoc (file)
  "Return checkdoc's complaints about FILE."
  (let* ((problems nil)
         (checkdoc-diagnostic-buffer " *checkdoc*")
         (checkdoc-create-error-function
          (lambda (text start &rest _)
            (push (format "%s:%d: %s" file (line-number-at-pos start) text) problems)
            nil)))
    (with-current-buffer (find-file-noselect file)
      (checkdoc-current-buffer t))
    (nreverse problems)))

(defun life-ls-tasks--package-lint (file)
  "Return package-lint's complaints about FILE."
  (setq package-lint-main-file (expand-file-name "life-ls.el" life-ls-tasks--root))
  (with-current-buffer (find-file-noselect file)
    (mapcan (pcase-lambda (`(,line ,_ ,_ ,text))
              ;; The project has no home page to name, zone has its own prefix, and
              ;; Debian's package-lint is older than the release of Emacs 28.
              (unless (string-match-p "Homepage or URL header\\|zone-pgm-\\|in all released Emacs" text)
                (list (format "%s:%d: %s" file line text))))
            (package-lint-buffer))))

(defun life-ls-tasks--load-package-lint ()
  "Load package-lint from the user's packages or from the system's."
  (push "/usr/share/emacs/site-lisp/elpa-src" package-directory-list)
  (package-load-all-descriptors)
  (ignore-errors (package-activate 'package-lint))
  (unless (require 'package-lint nil t)
    (error "Install package-lint, with package.el or as elpa-package-lint")))

(defun life-ls-tasks-lint ()
  "Run the byte compiler, checkdoc and package-lint on every file."
  (life-ls-tasks--load-package-lint)
  (let* ((files (mapcan #'life-ls-tasks--files '("." "dev" "test")))
         (compiled (life-ls-tasks--compile files (life-ls-tasks--scratch)))
         (problems (append (mapcan #'life-ls-tasks--checkdoc files)
                           (mapcan #'life-ls-tasks--package-lint files))))
    (dolist (problem problems) (message "%s" problem))
    (kill-emacs (if (and compiled (not problems)) 0 1))))

(defun life-ls-tasks--tar (folder)
  "Write the package's tar in FOLDER, and return its name."
  (let* ((package (with-temp-buffer
                    (insert-file-contents (expand-file-name "life-ls.el" life-ls-tasks--root))
                    (package-buffer-info)))
         (name (package-desc-full-name package))
         (tar (expand-file-name (concat name ".tar") folder))
         (default-directory (file-name-as-directory (life-ls-tasks--scratch))))
    (make-directory name)
    (dolist (file (life-ls-tasks--files "."))
      (copy-file file (file-name-as-directory name)))
    (package-generate-description-file package (expand-file-name "life-ls-pkg.el" name))
    (unless (eql 0 (call-process "tar" nil nil nil "--format=ustar" "-cf" tar name))
      (error "Could not write %s" tar))
    tar))

(defun life-ls-tasks-dist ()
  "Write the package's tar in the folder that the variable DIST names."
  (message "Wrote %s" (life-ls-tasks--tar (expand-file-name (getenv "DIST")))))

(defun life-ls-tasks-test-install ()
  "Install the package in each way that users do, and play a game."
  (life-ls-tasks--add-folders)
  (setenv "LIFE_LS_TAR" (life-ls-tasks--tar (life-ls-tasks--scratch)))
  (load "life-ls-install-checks" nil t)
  (ert-run-tests-batch-and-exit t))

(provide 'life-ls-tasks)
;;; life-ls-tasks.el ends here
