# What selene needs to know of Neovim. lua-language-server checks the calls into it.
globals:
  vim:
    any: true
