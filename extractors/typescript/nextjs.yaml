format: 1
id: nextjs-ts@v1
libraries: [next]
routes: {syntax: next}
