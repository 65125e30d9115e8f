;;; life-ls-menu.el --- The items of the Life menu  -*- lexical-binding: t; -*-

;; SPDX-License-Identifier: MIT OR Apache-2.0

;;; Commentary:

;; The text game loads this when its menu is first opened.

;;; Code:

(require 'easymenu)
(require 'life-ls)

(defconst life-ls--game-menu
  '(["Step" life-ls-step]
    ["Step Back" life-ls-step-back]
    ["Play" life-ls-play :label (if (life-ls--playing-p) "Halt" "Play")]
    ["Faster" life-ls-faster]
    ["Slower" life-ls-slower]
    "--"
    ["Set Rule..." life-ls-set-rule]
    ["Erase All Cells" life-ls-erase]
    ["Copy as Picture" life-ls-copy-picture]
    ["Copy as RLE" life-ls-copy-rle]
    ["Open in Workbench" life-ls-workbench])
  "The menu items that the text game and the canvas share.")

(defalias 'life-ls--menu
  (easy-menu-create-menu
   "Life"
   `(,@life-ls--game-menu
     ["Next Look" life-ls-next-look]
     ["Save as GIF..." life-ls-save-gif]
     ["Open Canvas" life-ls-canvas]
     "--"
     ["Pause and Edit" life-ls-pause :visible life-ls--prompting]
     ["Resume" life-ls :visible (not life-ls--prompting)]
     ["Keep Picture" life-ls-keep]
     ["Restore Text" life-ls-restore]
     ["Help" life-ls-help]))
  "The menu of a game on text.")

(provide 'life-ls-menu)
;;; life-ls-menu.el ends here
