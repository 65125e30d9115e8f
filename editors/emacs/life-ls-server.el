;;; life-ls-server.el --- The connection to the life-ls daemon  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; One daemon serves every buffer, over a connection of its own, so a
;; buffer's language server is left alone.
;;
;; Replies arrive in a process filter, where it is not safe to edit or
;; to send.  They are only stored there, and acted on by whoever waits
;; for them or by `life-ls--soon'.

;;; Code:

(require 'cl-lib)
(require 'jsonrpc)
(require 'subr-x)

(defgroup life-ls nil
  "Conway's Life on the text of any buffer."
  :group 'games
  :prefix "life-ls-")

(defcustom life-ls-program "life-ls"
  "The name or the path of the life-ls binary."
  :type 'string
  :risky t)

(defcustom life-ls-max-memory nil
  "The most bytes that one universe may take, or nil for the daemon's default.
A change takes effect after \\[life-ls-restart]."
  :type '(choice (const :tag "Default" nil) integer))

(defconst life-ls--no-game 1
  "The error code for a document that has no game.")

(defconst life-ls--cancelled -32800
  "The error code for a step that was halted.")

(defconst life-ls--window-changed -32801
  "The error code for a command that an edit overtook.")

(defvar life-ls--connection nil
  "The connection to the daemon, once it has been started.")

(defvar life-ls--process nil
  "The process of `life-ls--connection'.")

(defvar life-ls--notification-functions nil
  "Functions called with the method and parameters of each notification.")

(defvar life-ls--exit-hook nil
  "Hook run after the daemon has gone, before another is started.")

(defvar life-ls--waiting nil
  "Non-nil while a reply is awaited.")

(cl-defstruct (life-ls--call (:constructor life-ls--make-call) (:copier nil))
  "A request.  Once DONE it has a RESULT, or the CODE and MESSAGE of an error."
  done result code message then)

(defvar life-ls--chores nil
  "What `life-ls--soon' has yet to do, oldest first, each as (FUNCTION OBJECT).")

(defvar life-ls--chores-timer nil
  "The timer that will do `life-ls--chores'.")

(defun life-ls--soon (function object)
  "Call FUNCTION with OBJECT from a timer, once no reply is awaited.
To ask again before then changes nothing."
  (unless (seq-some (lambda (chore) (and (eq (car chore) function) (eq (cadr chore) object)))
                    life-ls--chores)
    (setq life-ls--chores (nconc life-ls--chores (list (list function object)))))
  (life-ls--plan-chores))

(defun life-ls--plan-chores ()
  "Set the timer for `life-ls--chores', unless a reply is awaited."
  (when (and life-ls--chores (not life-ls--waiting) (not life-ls--chores-timer))
    (setq life-ls--chores-timer (run-at-time 0 nil #'life-ls--do-chore))))

(defun life-ls--do-chore ()
  "Do the first of `life-ls--chores', and show a user's error from it."
  (setq life-ls--chores-timer nil)
  (unless life-ls--waiting
    (unwind-protect
        (condition-case problem
            (apply #'funcall (pop life-ls--chores))
          (user-error (message "%s" (cadr problem))))
      (life-ls--plan-chores))))

(defun life-ls--running-p ()
  "Return non-nil if the daemon is running."
  (and life-ls--connection (eq (process-status life-ls--process) 'run)))

(defun life-ls--find-program ()
  "Return the path of the binary, or say how to install it."
  (or (executable-find life-ls-program)
      ;; An Emacs started from a desktop often lacks the shell's PATH.
      (let ((exec-path (list (expand-file-name
                              "bin" (or (getenv "CARGO_HOME") "~/.cargo")))))
        (executable-find life-ls-program))
      (user-error "Cannot find `%s': run `cargo install --locked --path .' \
in the life-ls sources, or set `life-ls-program'" life-ls-program)))

(defun life-ls--spawn (program)
  "Start PROGRAM as the daemon and return its process."
  (let ((default-directory (if (file-accessible-directory-p "~/")
                               (expand-file-name "~/")
                             temporary-file-directory))
        (process-adaptive-read-buffering nil))
    (make-process :name "life-ls" :command (list program "serve")
                  :connection-type 'pipe :coding 'utf-8-emacs-unix :noquery t
                  :stderr (get-buffer-create "*life-ls stderr*"))))

(defun life-ls--dispatch (_connection method parameters)
  "Pass on the notification METHOD with its PARAMETERS."
  (run-hook-with-args 'life-ls--notification-functions method parameters))

(defun life-ls--notice-exit (&rest _)
  "Run `life-ls--exit-hook' if the daemon has gone since it last ran."
  (when (and life-ls--connection (not (life-ls--running-p)))
    (setq life-ls--connection nil)
    ;; It may only have been suspended.
    (delete-process life-ls--process)
    (run-hooks 'life-ls--exit-hook)))

(defun life-ls--connect ()
  "Start the daemon unless it is running."
  (life-ls--notice-exit)
  (unless life-ls--connection
    (let ((program (life-ls--find-program))
          (ready nil))
      (setq life-ls--connection
            (apply #'make-instance 'jsonrpc-process-connection
                   :name "life-ls"
                   :process (lambda () (setq life-ls--process (life-ls--spawn program)))
                   :notification-dispatcher #'life-ls--dispatch
                   :on-shutdown (apply-partially #'life-ls--soon #'life-ls--notice-exit)
                   ;; Logging each frame would cost more than drawing it.
                   (if (memq '-events-buffer-config
                             (mapcar #'eieio-slot-descriptor-name
                                     (eieio-class-slots 'jsonrpc-connection)))
                       '(:events-buffer-config (:size 0))
                     '(:events-buffer-scrollback-size 0))))
      (unwind-protect
          (progn
            (life-ls--request
             :initialize
             `(:processId ,(emacs-pid) :rootUri nil :clientInfo (:name "life-ls.el")
               :capabilities (:general (:positionEncodings ["utf-32"])
                              :window (:workDoneProgress t))
               :initializationOptions
               (:managed t ,@(and life-ls-max-memory `(:maxMemory ,life-ls-max-memory))))
             30)
            (life-ls--notify :initialized (make-hash-table))
            (setq ready t))
        (unless ready (life-ls--disconnect))))))

(defun life-ls--disconnect ()
  "Stop the daemon.
Wait for its end, until which its journal entries count as being played."
  (when life-ls--connection
    (when (process-live-p life-ls--process)
      (kill-process life-ls--process))
    (let ((deadline (+ (float-time) 3))
          (life-ls--waiting t))
      (while (and (process-live-p life-ls--process) (< (float-time) deadline))
        (accept-process-output life-ls--process 0.005)))
    (delete-process life-ls--process)
    (life-ls--plan-chores))
  (life-ls--notice-exit))

(defun life-ls--notify (method parameters)
  "Send the notification METHOD with PARAMETERS, if the daemon is there."
  (when (life-ls--running-p)
    (condition-case problem
        (jsonrpc-notify life-ls--connection method parameters)
      (error (life-ls--send-failed problem)))))

(defun life-ls--send-failed (problem)
  "Signal PROBLEM again, unless the daemon has gone."
  (when (life-ls--running-p)
    (signal (car problem) (cdr problem))))

(defun life-ls--finish-call (call result &optional code message)
  "Give CALL its RESULT, or the CODE and MESSAGE of an error, unless it is done."
  (unless (life-ls--call-done call)
    (setf (life-ls--call-done call) t
          (life-ls--call-result call) result
          (life-ls--call-code call) code
          (life-ls--call-message call) message)
    (when (life-ls--call-then call)
      (apply #'life-ls--soon (life-ls--call-then call)))))

(defun life-ls--abandon (call)
  "Make CALL fail, since the daemon has gone."
  (life-ls--finish-call call nil -1 "The life-ls daemon stopped"))

(defun life-ls--call (method parameters &optional then)
  "Send the request METHOD with PARAMETERS, and return it as a call.
THEN, if given, is the arguments of `life-ls--soon' for after the reply."
  (let ((call (life-ls--make-call :then then)))
    (when (life-ls--running-p)
      (condition-case problem
          (jsonrpc-async-request
           life-ls--connection method parameters
           :timeout nil
           :success-fn (lambda (result) (life-ls--finish-call call result))
           :error-fn (lambda (failure)
                       (if (life-ls--running-p)
                           (life-ls--finish-call call nil (plist-get failure :code)
                                                 (plist-get failure :message))
                         (life-ls--abandon call))))
        (error (life-ls--send-failed problem))))
    (unless (life-ls--running-p) (life-ls--abandon call))
    call))

(defun life-ls--wait (call &optional seconds)
  "Wait for the reply to CALL, for at most SECONDS, and say whether it came."
  (unwind-protect
      (let ((deadline (and seconds (+ (float-time) seconds)))
            (life-ls--waiting t)
            (read-process-output-max (* 1024 1024)))
        (save-current-buffer
          (while (not (or (life-ls--call-done call)
                          (not (life-ls--running-p))
                          (and deadline (> (float-time) deadline))))
            (accept-process-output life-ls--process 0.005)
            ;; Newer jsonrpc.el hands each message to a timer: run it at once.
            (unless (life-ls--call-done call)
              (accept-process-output nil 0)))))
    (life-ls--plan-chores))
  (unless (life-ls--running-p) (life-ls--abandon call))
  (life-ls--call-done call))

(defun life-ls--fail (message)
  "Signal MESSAGE, which came from the daemon, as a user's error."
  (user-error "%s" (if (string-empty-p message)
                       "The life-ls daemon refused"
                     (concat (upcase (substring message 0 1)) (substring message 1)))))

(defun life-ls--request (method parameters &optional seconds)
  "Send the request METHOD with PARAMETERS and return its result.
Signal an error if it fails or takes more than SECONDS."
  (let ((call (life-ls--call method parameters)))
    (unless (life-ls--wait call seconds)
      (user-error "The life-ls daemon does not answer: try M-x life-ls-restart"))
    (when (life-ls--call-code call)
      (life-ls--fail (life-ls--call-message call)))
    (life-ls--call-result call)))

(defun life-ls--command (command uri &rest arguments)
  "Return the parameters that run COMMAND on URI with the plist ARGUMENTS."
  (list :command command :arguments (vector `(:uri ,uri :returnEdits t ,@arguments))))

(defun life-ls--boolean (value)
  "Return VALUE as a JSON boolean."
  (if value t :json-false))

;;;###autoload
(defun life-ls-restart ()
  "End every game, giving its text back, and start a new daemon."
  (interactive)
  (life-ls--disconnect)
  (life-ls--connect)
  (message "Restarted life-ls"))

(provide 'life-ls-server)
;;; life-ls-server.el ends here
