"""Completes the table of cardcore.h with the calls that take Python's objects."""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport Py_DECREF, Py_INCREF, PyObject
from libc.math cimport INFINITY
from libc.stdint cimport uintptr_t

from cardcore cimport capi
from cardcore._bindings.engine cimport Engine
from cardcore._bindings.network cimport CompiledPolicy, network_of
from cardcore._bindings.public_state cimport snapshot
from cardcore._bindings.state cimport State
from cardcore._bindings.view cimport View, Worlds, worlds_of
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.rng cimport FOR_WORLDS, Rng, seed_rng
from cardcore.c_api.replay cimport compress_history
from cardcore.c_api.types cimport (
    ANY_KIND,
    CriticScope,
    PolicyHandle,
    SamplerHandle,
    Slot,
    hash_without_target,
    is_aligned,
    is_policy,
    is_sampler,
)
from cardcore.games.history cimport History
from cardcore.network.features_vtable cimport Network
from cardcore.parts.turn cimport PHASE_OVER

from cardcore._basics.arguments import MAX_TOTAL
from cardcore._bindings.cpu import load_kernel

cdef extern from *:
    # capi.pxd gives callers `object` where C has `void*`.
    ctypedef struct ObjectCalls "cardcore_api":
        int (*load)(capi.Position* position, void* state) except -1
        capi.Sampler* (*open_sampler)(void* view) except NULL
        void (*close_sampler)(capi.Sampler* sampler) noexcept
        capi.Sampler* (*open_weighted_sampler)(void* view, void* weights) except NULL
        capi.Policy* (*open_policy)(void* policy, double temperature) except NULL
        void (*close_policy)(capi.Policy* policy) noexcept

capsule = load_kernel("capi").capsule
cdef ObjectCalls* calls = <ObjectCalls*>PyCapsule_GetPointer(capsule, "cardcore.capi._capsule")
address = <uintptr_t>calls


cdef int load(capi.Position* position, void* given) except -1:
    cdef Slot* slot = <Slot*>position
    if not isinstance(<object>given, State):
        raise TypeError(f"state must be a cardcore.State, not {type(<object>given).__name__}")
    if not is_aligned(slot, 8):
        raise ValueError("a position's address must be a multiple of 8, and not 0")
    cdef State state = <State>given
    cdef const History* history = snapshot(state)
    slot.mark = calls
    slot.position = history.position
    compress_history(state.engine.rules, history, state.engine.match_target, &slot.compact)
    return 0


cdef object object_or_none(void* given):
    return None if given == NULL else <object>given


cdef void* new_handle(size_t size, object owner) except NULL:
    """The handle takes a reference to its owner."""
    cdef void* handle = PyMem_Malloc(size)
    if handle == NULL:
        raise MemoryError
    Py_INCREF(owner)
    return handle


cdef void free_handle(const void** mark, PyObject* owner) noexcept:
    mark[0] = NULL
    PyMem_Free(mark)
    Py_DECREF(<object>owner)


cdef capi.Sampler* open_weighted_sampler(void* given, void* weights) except NULL:
    if not isinstance(<object>given, View):
        raise TypeError(f"view must be a cardcore.View, not {type(<object>given).__name__}")
    cdef View view = <View>given
    cdef Worlds worlds = worlds_of(view, object_or_none(weights))
    cdef SamplerHandle* handle = <SamplerHandle*>new_handle(sizeof(SamplerHandle), worlds)
    cdef History history
    cdef Rng rng
    handle.mark = handle
    handle.sampler = worlds.sampler
    handle.owner = <PyObject*>worlds
    seed_rng(&rng, 0, FOR_WORLDS, 0)
    worlds.sampler.draw_history(worlds.sampler, &rng, &history)
    compress_history(view.engine.rules, &history, view.engine.match_target, &handle.compact)
    handle.is_legal_known = history.position.turn.player == view.info.seat
    if view.info.received and history.position.turn.phase != PHASE_OVER:
        handle.compact.play.played.viewer = view.info.seat
    return <capi.Sampler*>handle


cdef capi.Sampler* open_sampler(void* view) except NULL:
    return open_weighted_sampler(view, NULL)


cdef void close_sampler(capi.Sampler* sampler) noexcept:
    cdef SamplerHandle* handle = <SamplerHandle*>sampler
    if is_sampler(handle):
        free_handle(&handle.mark, handle.owner)


cdef bytes scopes_of_critic(object policy):
    """An array of `CriticScope`, so that `policy_values` can do as `can_value` without Python."""
    cdef CriticScope scope
    cdef Engine game
    cdef dict scopes = {}
    for _, games in policy._runs:
        for options in games:
            try:
                game = type((<CompiledPolicy>policy).engine)(
                    **{name: value for name, value in options.items() if name != "target"}
                )
            except (TypeError, ValueError):  # a file's record may hold any options
                continue
            scope.options = hash_without_target(game.rules, game.blank)
            if scope.options not in scopes and (limit := policy._critic_limit(game)) > -MAX_TOTAL:
                scope.margin = game.match_target - limit if limit <= MAX_TOTAL else -limit
                scopes[scope.options] = (<char*>&scope)[:sizeof(CriticScope)]
    return b"".join(scopes.values())


cdef capi.Policy* open_policy(void* given, double temperature) except NULL:
    policy = object_or_none(given)
    cdef const Network* network = NULL
    cdef bytes scopes = b""
    cdef int seat, kind = ANY_KIND
    if not (policy is None or isinstance(policy, CompiledPolicy)):
        raise TypeError(f"policy must be None or a cardcore.Policy, not {type(policy).__name__}")
    if not 0 <= temperature < INFINITY:
        raise ValueError(f"temperature must be finite and not negative, not {temperature}")
    if policy is not None:
        network = network_of((<CompiledPolicy>policy).engine, policy)
        kind, scopes = (<CompiledPolicy>policy).engine.blank.turn.kind, scopes_of_critic(policy)
    owner = policy, scopes
    cdef PolicyHandle* handle = <PolicyHandle*>new_handle(sizeof(PolicyHandle), owner)
    handle.mark, handle.owner, handle.kind = handle.networks, <PyObject*>owner, kind
    handle.scopes = <const CriticScope*><const char*>scopes
    handle.temperature, handle.num_scopes = temperature, len(scopes) // sizeof(CriticScope)
    for seat in range(MAX_SEATS):
        handle.networks[seat] = network
    return <capi.Policy*>handle


cdef void close_policy(capi.Policy* policy) noexcept:
    cdef PolicyHandle* handle = <PolicyHandle*>policy
    if is_policy(handle):
        free_handle(&handle.mark, handle.owner)


calls.load = load
calls.open_sampler = open_sampler
calls.close_sampler = close_sampler
calls.open_weighted_sampler = open_weighted_sampler
calls.open_policy = open_policy
calls.close_policy = close_policy
