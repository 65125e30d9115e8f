;;; life-ls-server.el --- The LSP client of the life-ls daemon  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; One daemon serves every buffer, over a connection of its own.  Replies
;; arrive in a process filter, where it is not safe to edit or to send.  They
;; are stored there, and acted on by whoever waits or by `life-ls--later'.

;;; Code:

(require 'cl-lib)
(require 'jsonrpc)
(require 'subr-x)

(autoload 'life-ls--find-program-off-path "life-ls-trouble")
(autoload 'life-ls--notice-exit "life-ls-trouble")
(defvar life-ls-program)
(defvar life-ls-max-memory)
(defconst life-ls--stopped "The life-ls daemon stopped")
(defvar life-ls--connection nil "The connection to the daemon, once it has been started.")
(defvar life-ls--process nil "The process of `life-ls--connection'.")
(defvar life-ls--news-functions nil "Functions of a notification's method and parameters.")
(defvar life-ls--awaited nil "The call whose reply is being waited for.")

(cl-defstruct (life-ls--call (:constructor life-ls--make-call) (:copier nil))
  "A request.  Once DONE it has a RESULT, or the CODE and MESSAGE of an error."
  done result code message)

(defun life-ls--later (time function &rest arguments)
  "Call FUNCTION with ARGUMENTS at TIME, as for a timer, once no reply is awaited."
  (run-at-time time nil
               (lambda ()
                 (if life-ls--awaited
                     (apply #'life-ls--later 0.005 function arguments)
                   (condition-case problem (apply function arguments)
                     (user-error (message "%s" (cadr problem))))))))

(defun life-ls--running-p ()
  "Return non-nil if the daemon is running."
  (and life-ls--connection (eq (process-status life-ls--process) 'run)))

(defun life-ls--find-program ()
  "Return the path of the binary, or say how to install it."
  (or (executable-find life-ls-program) (life-ls--find-program-off-path)))

(defun life-ls--connect ()
  "Start the daemon unless it is running."
  (unless (life-ls--running-p)
    (when life-ls--connection (life-ls--notice-exit))
    (let ((command (list (life-ls--find-program) "serve"))
          (default-directory (expand-file-name (if (file-accessible-directory-p "~/") "~/" "/")))
          (process-adaptive-read-buffering nil))
      (setq life-ls--process
            (make-process :name "life-ls" :command command :connection-type 'pipe :noquery t
                          :coding 'utf-8-emacs-unix :stderr "*life-ls stderr*")))
    (setq life-ls--connection
          (apply #'make-instance 'jsonrpc-process-connection
                 :name "life-ls" :process life-ls--process
                 :notification-dispatcher
                 (lambda (_ method news)
                   (when (eq method 'window/showMessage) (message "%s" (plist-get news :message)))
                   (run-hook-with-args 'life-ls--news-functions method news))
                 :on-shutdown (apply-partially #'life-ls--later 0 #'life-ls--notice-exit)
                 ;; Logging each frame would cost more than drawing it.
                 (if (slot-exists-p 'jsonrpc-connection '-events-buffer-config)
                     '(:events-buffer-config (:size 0))
                   '(:events-buffer-scrollback-size 0))))
    (let ((call (life-ls--call
                 :initialize
                 `( :processId ,(emacs-pid) :rootUri nil :clientInfo (:name "life-ls.el")
                    :capabilities ( :general (:positionEncodings ["utf-32"])
                                    :window (:workDoneProgress t))
                    :initializationOptions (:managed t :maxMemory ,life-ls-max-memory)))))
      (unless (and (life-ls--wait call 30) (life-ls--call-result call))
        (delete-process life-ls--process)
        (user-error "The life-ls daemon did not start: %s"
                    (or (life-ls--call-message call) "it does not answer"))))
    (life-ls--notify :initialized (make-hash-table))))

(defun life-ls--transmit (function &rest arguments)
  "Call jsonrpc's FUNCTION with ARGUMENTS.  It is no error if the daemon has gone."
  (condition-case problem
      (when (life-ls--running-p) (apply function life-ls--connection arguments))
    (error (when (life-ls--running-p) (signal (car problem) (cdr problem))))))

(defun life-ls--notify (method parameters)
  "Send the notification METHOD with PARAMETERS, if the daemon is there."
  (life-ls--transmit #'jsonrpc-notify method parameters))

(defun life-ls--call (method parameters &optional then)
  "Send the request METHOD with PARAMETERS, and return it as a call.
The function THEN is called soon after a reply that nobody waits for."
  (let* ((call (life-ls--make-call))
         (finish (lambda (result &optional failure)
                   (setf (life-ls--call-done call) t
                         (life-ls--call-result call) result
                         (life-ls--call-code call) (plist-get failure :code)
                         (life-ls--call-message call) (plist-get failure :message))
                   (when (and then (not (eq call life-ls--awaited))) (life-ls--later 0 then)))))
    (life-ls--transmit #'jsonrpc-async-request method parameters
                       :timeout nil :success-fn finish :error-fn (apply-partially finish nil))
    call))

(defun life-ls--wait (call &optional seconds)
  "Wait for the reply to CALL, for at most SECONDS, and say whether it is done."
  (let ((deadline (+ (float-time) (or seconds 1.0e+INF)))
        (life-ls--awaited call)
        (read-process-output-max (* 1024 1024)))
    (save-current-buffer
      (while (and (not (life-ls--call-done call)) (life-ls--running-p) (< (float-time) deadline))
        (accept-process-output life-ls--process 0.005)
        ;; Newer jsonrpc.el hands each message to a timer: run it at once.
        (unless (life-ls--call-done call)
          (accept-process-output nil 0)))))
  (unless (or (life-ls--running-p) (life-ls--call-result call))
    (setf (life-ls--call-done call) t
          (life-ls--call-code call) -1
          (life-ls--call-message call) life-ls--stopped))
  (life-ls--call-done call))

(defun life-ls--command (command uri &rest arguments)
  "Return the parameters that run COMMAND on URI with the plist ARGUMENTS."
  (list :command command :arguments (vector `(:uri ,uri :returnEdits t ,@arguments))))

;;;; Documents

(defvar-local life-ls--uri nil "The URI under which this buffer is open in the daemon.")
(defvar-local life-ls--version 0 "The version of the text that the daemon was last sent.")
(defvar-local life-ls--decode-function #'identity "Makes the daemon's text fit for this buffer.")
(defvar-local life-ls--anchor nil "A line's start as (TICK POSITION LINE), to count from.")

(defun life-ls--current-anchor ()
  "Return (POSITION LINE) for the start of some line of the widened buffer."
  (if (eql (car life-ls--anchor) (buffer-chars-modified-tick)) (cdr life-ls--anchor) '(1 0)))

(defmacro life-ls--widened (&rest body)
  "Run BODY on the whole buffer, then put point and the narrowing back."
  (declare (indent 0) (debug t))
  `(save-excursion (save-restriction (widen) ,@body)))

(defun life-ls--sendable (text)
  "Return TEXT with one stand-in for each character that JSON or LSP cannot carry."
  (replace-regexp-in-string "[^\1-\f\16-\ud7ff\ue000-\U0010ffff]" "\ufffd" text t t))

(defun life-ls--position (point)
  "Return the LSP position of POINT."
  (life-ls--widened
    (goto-char point)
    (forward-line 0)
    (pcase-let* ((`(,start ,line) (life-ls--current-anchor))
                 (selective-display nil)
                 (line (funcall (if (< (point) start) #'- #'+) line (count-lines start (point)))))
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
      (skip-chars-forward "^\n" (min (+ (point) (plist-get position :character)) (point-max)))
      (point))))

(defun life-ls--bounds (range)
  "Return the LSP RANGE as (BEG END), and leave the anchor at BEG."
  (let ((end (life-ls--point (plist-get range :end))))
    (list (life-ls--point (plist-get range :start)) end)))

(defun life-ls--resolve (edits)
  "Return the daemon's EDITS, which come in order, as (BEG END TEXT), last first."
  (mapcar (lambda (edit)
            `(,@(life-ls--bounds (plist-get edit :range))
              ,(funcall life-ls--decode-function (plist-get edit :newText))))
          (reverse edits)))

(defun life-ls--send-changes (events)
  "Send the list of change EVENTS as the next version of this buffer."
  (life-ls--notify :textDocument/didChange
                   `( :textDocument (:uri ,life-ls--uri :version ,(cl-incf life-ls--version))
                      :contentChanges ,(vconcat events))))

(defun life-ls--confirm (edits)
  "Tell the daemon that its EDITS were made."
  (unless (seq-empty-p edits)
    (life-ls--send-changes
     (mapcar (lambda (edit) (list :range (plist-get edit :range) :text (plist-get edit :newText)))
             (reverse edits)))))

(defun life-ls--apply (replacements)
  "Draw the REPLACEMENTS from `life-ls--resolve'.  Point and the windows stay put."
  (when-let* ((first (caar (last replacements))))
    (let* ((spot (lambda (at) (and (<= first at (cadar replacements)) (life-ls--position at))))
           (point (funcall spot (point)))
           (windows (get-buffer-window-list nil nil t))
           (starts (mapcar spot (mapcar #'window-start windows))))
      (life-ls--position first)
      (with-silent-modifications
        (life-ls--widened
          (pcase-dolist (`(,beg ,end ,text) replacements)
            (goto-char beg)
            (delete-region beg end)
            (insert (propertize text 'fontified t 'face 'life-ls-cell)))))
      ;; The anchor was left above every change, so it is still right.
      (setcar life-ls--anchor (buffer-chars-modified-tick))
      (cl-loop for window in windows for start in starts
               when start do (set-window-start window (life-ls--point start) t))
      (when point (goto-char (life-ls--point point))))))

(defun life-ls--open-document (uri text mode)
  "Open this buffer in the daemon as URI, with TEXT in the language of MODE."
  (life-ls--connect)
  (setq life-ls--uri uri life-ls--version 0)
  (let ((language (string-remove-suffix "-mode" (symbol-name mode))))
    (life-ls--notify :textDocument/didOpen
                     `(:textDocument (:uri ,uri :version 0 :languageId ,language :text ,text)))))

(defun life-ls--scratch-uri (name)
  "Return a new URI that ends in NAME, for text that is in no file."
  (format "untitled:%s/%s" (gensym "life") (url-hexify-string name)))

(defun life-ls--close-document ()
  "Close this buffer in the daemon, which ends its game there."
  (when-let* ((uri (cl-shiftf life-ls--uri nil)))
    (life-ls--notify :textDocument/didClose (list :textDocument (list :uri uri)))))

(provide 'life-ls-server)
;;; life-ls-server.el ends here
