;;; cudamem-lint.el --- Lint CUDA memory use through Eglot -*- lexical-binding: t -*-

;; Emacs 29 or later.  Load this file from your init file.

(require 'cc-mode)
(require 'eglot)

(define-derived-mode cudamem-lint-mode c++-mode "CUDA"
  "C++ mode for CUDA files, checked by cudamem-lint."
  (eglot-ensure))

(add-to-list 'auto-mode-alist '("\\.cuh?\\'" . cudamem-lint-mode))
(add-to-list 'eglot-server-programs
             '((cudamem-lint-mode :language-id "cuda") "cudamem-lint" "--lsp"))

(provide 'cudamem-lint)
