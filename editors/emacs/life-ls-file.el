;;; life-ls-file.el --- Show the daemon one of the user's own buffers  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The journal has to give back the same bytes.  So lines travel with the
;; ends that their file has, and each byte that JSON or LSP cannot carry
;; travels as its own stand-in from a private use plane.

;;; Code:

(require 'life-ls-changes)
(require 'url-util)

(defconst life-ls--stand-ins #x10ff00
  "The stand-in for the byte N is this plus N.")

(defvar-local life-ls--crlf nil
  "Non-nil if lines travel with CRLF, as this buffer's file has them.")

(defun life-ls--whole-text ()
  "Return the text of the whole buffer."
  (life-ls--widened (buffer-string)))

(defun life-ls--crlf-p ()
  "Return non-nil if this buffer's file ends its lines with CRLF."
  (eql (coding-system-eol-type buffer-file-coding-system) 1))

(defun life-ls--encode (text)
  "Return TEXT, from this buffer, as the daemon is to see it."
  (let ((text (replace-regexp-in-string
               "\r\n\\|[^\1-\f\16-\ud7ff\ue000-\U0010ffff]"
               (lambda (found)
                 (let ((char (aref found 0)))
                   (cond ((length= found 2)
                          (if life-ls--crlf (string (+ life-ls--stand-ins ?\r) ?\n) found))
                         ((or (< char ?\s) (>= char #x3fff80))
                          (string (+ life-ls--stand-ins (logand char #xff))))
                         (t "\ufffd"))))
               (string-to-multibyte (substring-no-properties text)) t t)))
    (if life-ls--crlf (string-replace "\n" "\r\n" text) text)))

(defun life-ls--decode (text)
  "Return TEXT, from the daemon, as it belongs in this buffer."
  (when life-ls--crlf
    (setq text (string-replace "\r\n" "\n" text)))
  (if (= (length text) (string-bytes text))
      text
    (replace-regexp-in-string
     "[\U0010ff00\U0010ff0d\U0010ff80-\U0010ffff]"
     (lambda (found)
       (string (unibyte-char-to-multibyte (- (aref found 0) life-ls--stand-ins))))
     text t t)))

(defun life-ls--file-uri (file)
  "Return the URI of FILE."
  (if (file-remote-p file)
      (concat "tramp:" (url-hexify-string file))
    (let ((path (file-truename file)))
      (concat "file://" (unless (string-prefix-p "/" path) "/")
              (url-hexify-string path (append "/:" url-unreserved-chars))))))

(defun life-ls--own-uri ()
  "Return the URI under which the journal knows this buffer."
  (if-let* ((file (buffer-file-name (buffer-base-buffer))))
      (life-ls--file-uri file)
    (concat "untitled:" (url-hexify-string (buffer-name)))))

(defun life-ls--open-file ()
  "Open this buffer in the daemon, under its own URI if that is free."
  (life-ls--connect)
  (setq life-ls--crlf (life-ls--crlf-p)
        life-ls--encode-function #'life-ls--encode
        life-ls--decode-function #'life-ls--decode)
  (let ((uri (life-ls--own-uri)))
    (life-ls--open-document
     (if (seq-some (lambda (buffer) (equal uri (buffer-local-value 'life-ls--uri buffer)))
                   (buffer-list))
         (life-ls--scratch-uri (buffer-name))
       uri)
     (life-ls--encode (life-ls--whole-text)) major-mode)))

(defmacro life-ls--with-document (&rest body)
  "Run BODY with this buffer open in the daemon and up to date."
  (declare (indent 0) (debug t))
  (let ((open (make-symbol "open")))
    `(let ((,open (progn (life-ls--connect) life-ls--uri)))
       (unwind-protect
           (save-current-buffer
             (cond ((not ,open) (life-ls--open-file))
                   (life-ls--tick (life-ls--flush)))
             ,@body)
         (unless ,open (life-ls--close-document))))))

(defun life-ls--journal-p ()
  "Return non-nil if this buffer's text may be written to the journal."
  (let ((file (buffer-file-name (buffer-base-buffer))))
    (and life-ls-journal
         (not (and file (or (string-match-p life-ls-secret-files file)
                            (string-match-p epa-file-name-regexp file)))))))

(provide 'life-ls-file)
;;; life-ls-file.el ends here
