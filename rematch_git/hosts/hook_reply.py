"""A hook's reply, independent of any host. It is a plain class, because hooks cannot afford `dataclasses`."""


class HookReply:
    def __init__(
        self,
        *,
        context: str = "",
        denial: str = "",
        objection: str = "",
        notice: str = "",
        guards: bool = False,
    ) -> None:
        self.context = context  # for the model: the entries, or a warning
        self.denial = denial  # for the model: why the call is blocked
        self.objection = objection  # for the model: why its run must not end yet
        self.notice = notice  # a line for the user
        self.guards = guards  # at a start: whether tool calls are worth asking about
