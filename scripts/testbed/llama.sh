#!/usr/bin/env bash
# Starts llama.cpp with a very small model, and exports its address as CR_TEST_LLM_URL. Sourced by scripts/test.

llama=target/tools/llama
llama_model=$llama/SmolLM2-135M-Instruct.gguf

if [[ ! -x $llama/bin/llama-server ]]; then
  if ! command -v micromamba >/dev/null; then
    echo "The tests need llama.cpp. Install micromamba, which fetches it from conda-forge." >&2
    exit 1
  fi
  micromamba create --yes --quiet --prefix "$PWD/$llama" --channel conda-forge 'llama.cpp=*=cpu*'
fi
if [[ ! -f $llama_model ]]; then
  python3 -m venv target/tools/gguf
  target/tools/gguf/bin/pip install --quiet --disable-pip-version-check gguf safetensors huggingface_hub
  target/tools/gguf/bin/python scripts/safetensors-to-gguf HuggingFaceTB/SmolLM2-135M-Instruct "$llama_model.part"
  mv "$llama_model.part" "$llama_model"
fi

llama_port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
# One thread: more of them spin against each other while the other tests keep the cores busy.
OMP_NUM_THREADS=1 "$llama/bin/llama-server" --model "$llama_model" --host 127.0.0.1 --port "$llama_port" \
  --ctx-size 4096 --parallel 1 --threads 1 >"$llama/server.log" 2>&1 &
servers+=("$!")
export CR_TEST_LLM_URL=http://127.0.0.1:$llama_port

until curl --silent --fail --noproxy '*' --output /dev/null "$CR_TEST_LLM_URL/health"; do
  if ! kill -0 "${servers[-1]}" 2>/dev/null; then
    echo "llama-server did not start; see $llama/server.log" >&2
    exit 1
  fi
  sleep 0.2
done
