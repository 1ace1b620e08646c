format: 1
id: nextjs-ts@v2
libraries: [next]
routes: {syntax: next}
