from typing import final

@final
class Policies: ...
