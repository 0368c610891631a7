# Usage: zsh -f type-into-shell.zsh SHELL COMPLETIONS_FOLDER LINE...
# Types each line and a tab into an interactive shell, with ./bin on its PATH, and prints the line's last word
# as the shell completed it.
zmodload zsh/zpty
shell=$1 completions=$2
shift 2
export HOME=$PWD PATH=$PWD/bin:$PATH TERM=dumb

case $shell in
  bash) zpty shell bash --norc --noprofile -i && setup="source ${(q)completions}/jfr.bash" ;;
  zsh) zpty shell zsh -f -i && setup="bindkey -e; fpath+=${(q)completions}; autoload compinit; compinit -u -D" ;;
  fish) zpty shell fish --no-config --private -i && setup="source ${(q)completions}/jfr.fish" ;;
esac

# Control-A goes to the start of the line, to make it the arguments of printf.
zpty -w shell $setup
for line; do
  zpty -w shell "$line"$'\t\C-a'"printf '%s\\n' >last-line "
  zpty -w shell "tail -n 1 last-line >>completed"
done
zpty -w shell exit
zpty -r shell >/dev/null
cat completed
