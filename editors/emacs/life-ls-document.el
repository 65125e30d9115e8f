;;; life-ls-document.el --- Keep the daemon's copy of a buffer in step  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; A buffer is open in the daemon only while it is needed.  Positions
;; count characters, so each character that JSON or LSP cannot carry
;; travels as one stand-in from a private use plane.

;;; Code:

(require 'life-ls-server)
(require 'url-util)

(defvar life-ls--open-uris nil
  "The URIs that are open in the daemon.")

(defvar life-ls--own-change nil
  "Non-nil during a change that the daemon is not to hear of as an edit.")

(defvar-local life-ls--uri nil
  "The URI under which this buffer is open in the daemon.")

(defvar-local life-ls--version 0
  "The version of the text that the daemon was last sent.")

(defvar-local life-ls--crlf nil
  "Non-nil if lines travel with CRLF, as this buffer's file has them.")

(defvar-local life-ls--changes nil
  "The changes that the daemon has yet to hear of, newest first.")

(defvar-local life-ls--tick nil
  "The value of `buffer-chars-modified-tick' that `life-ls--changes' reach.
Any other value means that some change was missed.")

(defvar-local life-ls--announced nil
  "The change that is about to happen, as (BEG END RANGE).")

(defvar-local life-ls--anchor nil
  "The start of a line, as (TICK POSITION LINE), from which to count.
It makes a frame cost the same in a buffer of any size.")

(defmacro life-ls--widened (&rest body)
  "Run BODY on the whole buffer, then put point and the narrowing back."
  (declare (indent 0) (debug t))
  `(save-excursion (save-restriction (widen) ,@body)))

(defun life-ls--whole-text ()
  "Return the text of the whole buffer."
  (life-ls--widened (buffer-string)))

;;;; Text

(defconst life-ls--stand-ins #x10ff00
  "The stand-in for the byte N is this plus N.")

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

;;;; Positions

(defun life-ls--current-anchor ()
  "Return (POSITION LINE) for the start of some line of the widened buffer."
  (if (eql (car life-ls--anchor) (buffer-chars-modified-tick))
      (cdr life-ls--anchor)
    (list (point-min) 0)))

(defun life-ls--position (point)
  "Return the LSP position of POINT."
  (life-ls--widened
    (goto-char point)
    (forward-line 0)
    (pcase-let* ((`(,start ,line) (life-ls--current-anchor))
                 (selective-display nil)
                 (line (funcall (if (< (point) start) #'- #'+)
                                line (count-lines start (point)))))
      (setq life-ls--anchor (list (buffer-chars-modified-tick) (point) line))
      (list :line line :character (- point (point))))))

(defun life-ls--range (beg end)
  "Return the LSP range from BEG to END."
  (list :start (life-ls--position beg) :end (life-ls--position end)))

(defun life-ls--point (position)
  "Return the place in the buffer of the LSP POSITION."
  (life-ls--widened
    (pcase-let ((`(,start ,line) (life-ls--current-anchor))
                (wanted (plist-get position :line)))
      (goto-char start)
      (when (and (zerop (forward-line (- wanted line))) (bolp))
        (setq life-ls--anchor (list (buffer-chars-modified-tick) (point) wanted)))
      (let ((wanted (+ (point) (plist-get position :character))))
        (skip-chars-forward "^\n" (min wanted (point-max)))
        (point)))))

(defun life-ls--bounds (range)
  "Return the LSP RANGE as (BEG END), and leave the anchor at BEG."
  (let ((end (life-ls--point (plist-get range :end))))
    (list (life-ls--point (plist-get range :start)) end)))

;;;; The daemon's edits

(defun life-ls--last-first (edits)
  "Return the vector of LSP EDITS as a list that is safe to apply in order."
  (let ((key (lambda (edit) (plist-get (plist-get edit :range) :start))))
    (nreverse
     (sort (append edits nil)
           (lambda (a b)
             (let ((a (funcall key a)) (b (funcall key b)))
               (if (= (plist-get a :line) (plist-get b :line))
                   (< (plist-get a :character) (plist-get b :character))
                 (< (plist-get a :line) (plist-get b :line)))))))))

(defun life-ls--resolve (edits)
  "Return the LSP EDITS as a list of (BEG END TEXT), last first."
  (mapcar (lambda (edit)
            `(,@(life-ls--bounds (plist-get edit :range))
              ,(life-ls--decode (plist-get edit :newText))))
          (life-ls--last-first edits)))

(defun life-ls--send-changes (events)
  "Send the list of change EVENTS as the next version of this buffer."
  (life-ls--notify :textDocument/didChange
                   (list :textDocument (list :uri life-ls--uri
                                             :version (cl-incf life-ls--version))
                         :contentChanges (vconcat events))))

(defun life-ls--confirm (edits)
  "Tell the daemon that its EDITS were made."
  (unless (seq-empty-p edits)
    (life-ls--send-changes
     (mapcar (lambda (edit)
               (list :range (plist-get edit :range) :text (plist-get edit :newText)))
             (life-ls--last-first edits)))))

(defmacro life-ls--unreported (&rest body)
  "Run BODY, and tell the daemon nothing of what it does to the text."
  (declare (indent 0) (debug t))
  (let ((in-step (make-symbol "in-step")))
    `(let ((,in-step (eql life-ls--tick (buffer-chars-modified-tick)))
           (life-ls--own-change t)
           (inhibit-quit t))
       (prog1 (progn ,@body)
         (when ,in-step (setq life-ls--tick (buffer-chars-modified-tick)))))))

(defun life-ls--apply (replacements properties)
  "Make the REPLACEMENTS that `life-ls--resolve' just returned.
Give the new text PROPERTIES.  No hook runs, and undo records nothing."
  (when replacements
    (life-ls--position (car (car (last replacements))))
    (life-ls--unreported
      (with-silent-modifications
        (life-ls--widened
          (pcase-dolist (`(,beg ,end ,text) replacements)
            (goto-char beg)
            (delete-region beg end)
            (insert text)
            (set-text-properties beg (point) properties)))))
    (setcar life-ls--anchor (buffer-chars-modified-tick))))

;;;; The user's edits

(defun life-ls--before-change (beg end)
  "Note that the text from BEG to END is about to change."
  (unless life-ls--own-change
    (setq life-ls--announced
          (and (eql life-ls--tick (buffer-chars-modified-tick))
               (not (life-ls--after-return-p beg end))
               (list beg end (life-ls--range beg end))))))

(defun life-ls--after-return-p (&rest points)
  "Return non-nil if a carriage return precedes one of POINTS.
A change there can make or break a line end, as LSP counts them."
  (life-ls--widened (memq ?\r (mapcar #'char-before points))))

(defun life-ls--after-change (beg end length)
  "Queue the change that put the text from BEG to END in place of LENGTH.
One that cannot be told exactly is left for `life-ls--flush' to find."
  (unless (or life-ls--own-change (eql life-ls--tick (buffer-chars-modified-tick)))
    (pcase (prog1 life-ls--announced (setq life-ls--announced nil))
      (`(,from ,to ,range)
       (let ((new-to (+ to (- end beg length))))
         (when (and (<= from beg (+ beg length) to)
                    (not (life-ls--after-return-p new-to)))
           (push (list :range range
                       :text (life-ls--encode (life-ls--widened (buffer-substring from new-to))))
                 life-ls--changes)
           (setq life-ls--tick (buffer-chars-modified-tick))))))))

(defun life-ls--flush ()
  "Bring the daemon's copy of this buffer up to date, and return its version."
  (let ((changes (if (eql life-ls--tick (buffer-chars-modified-tick))
                     (reverse life-ls--changes)
                   (list (list :text (life-ls--encode (life-ls--whole-text)))))))
    (setq life-ls--changes nil
          life-ls--tick (buffer-chars-modified-tick))
    (when changes (life-ls--send-changes changes))
    life-ls--version))

;;;; Opening and closing

(defun life-ls--file-uri (file)
  "Return the URI of FILE."
  (if (file-remote-p file)
      (concat "tramp:" (url-hexify-string file))
    (let ((path (file-truename file)))
      (concat "file://" (unless (string-prefix-p "/" path) "/")
              (url-hexify-string path (append "/:" url-unreserved-chars))))))

(defun life-ls--free-uri ()
  "Return a URI for this buffer that no other is open under."
  (let ((uri (if buffer-file-name
                 (life-ls--file-uri buffer-file-name)
               (concat "untitled:" (url-hexify-string (buffer-name))))))
    (while (member uri life-ls--open-uris)
      (setq uri (concat "untitled:" (url-hexify-string uri))))
    uri))

(defun life-ls--open-document ()
  "Open this buffer in the daemon, starting that if need be."
  (life-ls--connect)
  (setq life-ls--uri (life-ls--free-uri)
        life-ls--version 0
        life-ls--changes nil
        life-ls--tick (buffer-chars-modified-tick)
        life-ls--crlf (eql (coding-system-eol-type buffer-file-coding-system) 1))
  (push life-ls--uri life-ls--open-uris)
  (add-hook 'before-change-functions #'life-ls--before-change 100 t)
  (add-hook 'after-change-functions #'life-ls--after-change -100 t)
  (life-ls--notify :textDocument/didOpen
                   (list :textDocument
                         (list :uri life-ls--uri :version 0
                               :languageId (string-remove-suffix "-mode" (symbol-name major-mode))
                               :text (life-ls--encode (life-ls--whole-text))))))

(defun life-ls--close-document ()
  "Close this buffer in the daemon."
  (remove-hook 'before-change-functions #'life-ls--before-change t)
  (remove-hook 'after-change-functions #'life-ls--after-change t)
  (when-let* ((uri life-ls--uri))
    (setq life-ls--open-uris (delete uri life-ls--open-uris)
          life-ls--uri nil)
    (life-ls--notify :textDocument/didClose (list :textDocument (list :uri uri)))))

(defmacro life-ls--with-document (&rest body)
  "Run BODY with this buffer open in the daemon and up to date."
  (declare (indent 0) (debug t))
  (let ((open (make-symbol "open")))
    `(let ((,open (progn (life-ls--connect) life-ls--uri)))
       (unwind-protect
           (save-current-buffer
             (if ,open (life-ls--flush) (life-ls--open-document))
             ,@body)
         (unless ,open (life-ls--close-document))))))

(provide 'life-ls-document)
;;; life-ls-document.el ends here
