/* Inline forms of `append`, `pop`, `clear` and type checks, for the engine's hot functions.
 *
 * The lists of frames and stack items empty and fill all the time, and CPython would free and
 * allocate their memory each time. Here a short list keeps it. Each function takes only the common
 * case, and leaves the rest, errors included, to the call that it replaces.
 */
#ifndef Py_GIL_DISABLED

static inline int list_append(PyObject *list, PyObject *item) {
    Py_ssize_t size = PyList_GET_SIZE(list);
    if (unlikely(size >= ((PyListObject *)list)->allocated)) return PyList_Append(list, item);
    ((PyListObject *)list)->ob_item[size] = Py_NewRef(item);
    Py_SET_SIZE(list, size + 1);
    return 0;
}

static inline bool is_short(PyObject *list) {
    return PyList_GET_SIZE(list) > 0 && ((PyListObject *)list)->allocated <= 64;
}

static inline PyObject *list_pop_last(PyObject *list) {
    if (!is_short(list)) return CPyList_PopLast(list);
    Py_ssize_t last = PyList_GET_SIZE(list) - 1;
    Py_SET_SIZE(list, last);
    return ((PyListObject *)list)->ob_item[last];
}

static inline PyObject *list_pop(PyObject *list, CPyTagged index) {
    size_t at = index >> 1, last = PyList_GET_SIZE(list) - 1; /* A negative index is too large. */
    if (!is_short(list) || CPyTagged_CheckLong(index) || at > last) return CPyList_Pop(list, index);
    PyObject **items = ((PyListObject *)list)->ob_item, *item = items[at];
    for (; at < last; at++) items[at] = items[at + 1];
    Py_SET_SIZE(list, last);
    return item;
}

static inline char list_clear(PyObject *list) {
    while (is_short(list)) Py_DECREF(list_pop_last(list));
    return PyList_GET_SIZE(list) == 0 ? 1 : CPyList_Clear(list);
}

/* mypyc checks whatever it takes from a list, and an op is nearly always of a subclass. */
static inline int type_check(PyObject *object, PyTypeObject *wanted) {
    for (PyTypeObject *type = Py_TYPE(object); type != NULL; type = type->tp_base)
        if (type == wanted) return 1;
    return PyType_IsSubtype(Py_TYPE(object), wanted);
}

#undef PyObject_TypeCheck
#define PyObject_TypeCheck type_check
#define PyList_Append list_append
#define CPyList_PopLast list_pop_last
#define CPyList_Pop list_pop
#define CPyList_Clear list_clear

#endif
