format: 1
id: state-ts@v1
# Hooks, stores, observables and components.
flows:
  - of: [react, preact]
    call: [useState]
    moves: [$0() -> result.0, $0 -> result.0]
  - of: [react, preact]
    call: [useState.1]
    moves: [$0() -> made.0, $0 -> made.0]
  - of: [react, preact]
    call: [useMemo]
    moves: [$0() -> result, $1 -> nothing]
  - of: [react, preact]
    call: [useCallback, useContext, use, createContext, useDeferredValue, memo, forwardRef, cache]
    moves: [$0 -> result, $1 -> nothing]
  - of: [react, preact]
    call: [useRef]
    moves: $0 -> result.current
  - of: [react, preact]
    call: [useEffect, useLayoutEffect]
    moves: $* -> nothing
  - method: [Provider]
    moves: [$0 -> receiver, receiver -> nothing]
  - of: ["@tanstack/react-query", "@tanstack/vue-query", "@tanstack/svelte-query", react-query]
    call: [useQuery, useSuspenseQuery, createQuery]
    moves:
      - $0.queryFn() -> result.data.value?
      - $0.queryFn() -> $0.select.<0>
      - $0.queryFn() -> $0.onSuccess.<0>
      - $0.select() -> result.data.value?
      - $1() -> result.data.value?
      - $0.queryKey -> nothing
      - $0.enabled -> nothing
  - of: ["@tanstack/react-query", "@tanstack/vue-query", react-query]
    call: [useInfiniteQuery, useSuspenseInfiniteQuery]
    moves: [$0.queryFn() -> result.data.value?.pages, $0.queryFn() -> $0.getNextPageParam.<0>, $0.getNextPageParam -> nothing]
  - of: ["@tanstack/react-query", "@tanstack/vue-query", "@tanstack/svelte-query", react-query]
    call: [useMutation, createMutation]
    moves:
      - $0.mutationFn() -> result.data.value?
      - $0.mutationFn() -> result.mutateAsync()
      - $0.mutationFn() -> result.mutate.$1.onSuccess.<0>
      - $0.mutationFn() -> result.mutateAsync.$1.onSuccess.<0>
      - $0.mutationFn() -> $0.onSuccess.<0>
      - $0.mutationFn() -> $0.onSettled.<0>
  - of: ["@tanstack/react-query", "@tanstack/vue-query"]
    call: [queryOptions, infiniteQueryOptions]
    moves: $0 -> result
  - method: [fetchQuery, ensureQueryData]
    moves: $0.queryFn() -> result
  # What is fetched ahead is read through a query of its own.
  - method: [prefetchQuery, prefetchInfiniteQuery]
    moves: $0 -> nothing
  - of: [swr]
    call: [swr, swr/immutable, swr/infinite, useSWR]
    moves: [$1() -> result.data, $1() -> $2.onSuccess.<0>, $0 -> nothing]
  - method: [setState]
    moves: [$0 -> receiver.state, $0 -> receiver(), $0 -> receiver.getState(), $0 -> receiver.$0.<0>, receiver -> nothing]
  - of: [zustand]
    call: [create.<0>]
    moves: [$0 -> made(), $0 -> made.getState(), $0 -> made.$0.<0>]

  - of: [vue, "@vue/composition-api", "@nuxtjs/composition-api", global]
    call: [ref, shallowRef]
    moves: $0 -> result.value?
  - of: [vue, "@vue/composition-api", "@nuxtjs/composition-api", global]
    call: [computed]
    moves: [$0() -> result.value?, $0.get() -> result.value?]
  - of: [vue, "@vue/composition-api", "@nuxtjs/composition-api", global]
    call: [reactive, readonly, markRaw, toRaw, unref, toValue, withDefaults, defineComponent, defineNuxtComponent]
    moves: $0 -> result
  - of: [vue, pinia, "@vue/composition-api", "@nuxtjs/composition-api", global]
    call: [toRefs, storeToRefs]
    moves: $0.* -> result.*.value?
  - of: [vue, "@vue/composition-api", "@nuxtjs/composition-api", global]
    call: [watch]
    moves: [$0() -> $1.<0>, $0.value? -> $1.<0>, $1() -> nothing]
  - of: [vue, "@vue/composition-api", "@nuxtjs/composition-api", global]
    call: [onMounted, onBeforeMount, watchEffect, nextTick]
    moves: $0() -> nothing
  - of: [vue, "@vue/composition-api", "@nuxtjs/composition-api", global]
    call: [defineComponent, defineNuxtComponent]
    moves: component -> $0.setup.<0>
  - of: [global]
    call: [defineProps, $props]
    moves: component -> result
  - of: [global]
    call: [defineModel]
    moves: component.modelValue -> result.value?
  - of: [global, nuxt/app]
    call: [useAsyncData, useLazyAsyncData]
    moves: $*() -> result.data.value?
  - extension: [vue]
    moves: [export.setup() -> component, export.data() -> component, export.computed.*() -> component.*, export.methods -> component]
  - of: [pinia, global]
    call: [defineStore]
    moves: [$1() -> result(), $1.state() -> result(), $1.actions -> result(), $1.getters.*() -> result().*, $1.* -> result().*]

  - of: [svelte/store, global]
    call: [writable, readable, $state, $derived]
    moves: $0 -> result

  - of: ["@angular/core"]
    call: [Component]
    moves: $0 -> template
  - of: ["@angular/core"]
    call: [signal, toSignal]
    moves: $0 -> result
  - of: ["@angular/core"]
    call: [computed]
    moves: $0() -> result
  - method: [pipe]
    moves: receiver -> pipe
  - method: [subscribe]
    moves: [receiver -> $0.<0>, receiver -> $0.next.<0>, $0() -> nothing]
  - of: [rxjs]
    call: [map, switchMap, mergeMap, concatMap, exhaustMap]
    moves: [input -> $0.<0>, $0() -> result]
  - of: [rxjs]
    call: [tap, filter, takeWhile, first]
    moves: [input -> $0.<0>, input -> $0.next.<0>, input -> result, $0() -> nothing]
  - of: [rxjs, "@angular/core"]
    call: [catchError, take, takeUntil, takeUntilDestroyed, finalize, retry, timeout, delay, share, shareReplay, debounceTime, distinctUntilChanged, startWith]
    moves: [input -> result, $0() -> result]
  - of: [rxjs]
    call: [of, from, firstValueFrom, lastValueFrom, forkJoin, combineLatest, BehaviorSubject]
    moves: $0 -> result
