"""A Pipecat phone bot on Twilio's protocol and the stand-in vendors, with its defaults or tuned."""

import argparse
import copy
import functools
import os
import sys
from dataclasses import dataclass
from typing import Any

import uvicorn
from fastapi import FastAPI, Response, WebSocket
from loguru import logger
from openai import AsyncOpenAI
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADAnalyzer, VADParams
from pipecat.frames.frames import LLMRunFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.serializers.twilio import TwilioFrameSerializer
from pipecat.services.cartesia.tts import CartesiaTTSService
from pipecat.services.deepgram import stt as deepgram
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

RATE = 8000
KEY = "stand-in"
PROMPT = "You take a diner's orders by phone. Answer in short sentences."


@dataclass(frozen=True)
class Settings:
    listen: str
    vendors: str
    tuned: bool


@functools.cache
def first_silero() -> SileroVADAnalyzer:
    return SileroVADAnalyzer()


class SharedSilero(SileroVADAnalyzer):
    """Has its own state, and the one ONNX session that all calls share."""

    def __init__(self, params: VADParams) -> None:
        VADAnalyzer.__init__(self, params=params)
        self._model = copy.copy(first_silero()._model)
        self._model.reset_states()
        self._windows_since_reset = 0
        self._low_confidence_windows = 0


@functools.cache
def shared_openai(base_url: str) -> AsyncOpenAI:
    return AsyncOpenAI(api_key=KEY, base_url=base_url)


class SharedClientLLM(OpenAILLMService):
    def create_client(self, *_: Any, **options: Any) -> AsyncOpenAI:
        return shared_openai(options["base_url"])


def restrict_deepgram(share: bool) -> None:
    """Shares Deepgram's client if asked. Pipecat falls back on the hosted service if it dislikes a URL: that fails here."""
    make = deepgram.AsyncDeepgramClient
    made: list[Any] = []

    def client(*, api_key: str, environment: Any) -> Any:
        if not share:
            return make(api_key=api_key, environment=environment)
        if not made:
            made.append(make(api_key=api_key, environment=environment))
        return made[0]

    deepgram.AsyncDeepgramClient = client  # type: ignore[assignment, misc]


def turn_taking(tuned: bool) -> LLMUserAggregatorParams:
    if not tuned:
        return LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
    return LLMUserAggregatorParams(
        vad_analyzer=SharedSilero(VADParams(stop_secs=0.1)),
        user_turn_strategies=UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0)]),
    )


async def converse(socket: WebSocket, stream_sid: str, settings: Settings) -> None:
    serializer = TwilioFrameSerializer(stream_sid, params=TwilioFrameSerializer.InputParams(auto_hang_up=False))
    transport = FastAPIWebsocketTransport(
        socket, FastAPIWebsocketParams(audio_in_enabled=True, audio_out_enabled=True, serializer=serializer)
    )
    latency: dict[str, Any] = {"ttfs_p99_latency": 0.1} if settings.tuned else {}
    stt = deepgram.DeepgramSTTService(api_key=KEY, base_url=f"ws://{settings.vendors}", **latency)
    llm = (SharedClientLLM if settings.tuned else OpenAILLMService)(
        api_key=KEY,
        base_url=f"http://{settings.vendors}/v1",
        settings=OpenAILLMService.Settings(model=KEY, system_instruction=PROMPT),
    )
    tts = CartesiaTTSService(
        api_key=KEY, url=f"ws://{settings.vendors}/tts/websocket", settings=CartesiaTTSService.Settings(voice=KEY)
    )
    context = LLMContextAggregatorPair(
        LLMContext([{"role": "user", "content": "Hello."}]), user_params=turn_taking(settings.tuned)
    )
    worker = PipelineWorker(
        Pipeline([transport.input(), stt, context.user(), llm, tts, transport.output(), context.assistant()]),
        params=PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=RATE),
    )

    async def greet(*_: object) -> None:
        await worker.queue_frame(LLMRunFrame())

    async def stop(*_: object) -> None:
        await worker.cancel()

    transport.add_event_handler("on_client_connected", greet)
    transport.add_event_handler("on_client_disconnected", stop)
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(worker)
    await runner.run()


def server(settings: Settings) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.get("/healthz")
    async def health() -> str:
        return "ok"

    @app.post("/twilio/voice")
    async def answer() -> Response:
        twiml = f'<Response><Connect><Stream url="ws://{settings.listen}/media"/></Connect></Response>'
        return Response(twiml, media_type="text/xml")

    @app.websocket("/media")
    async def media(socket: WebSocket) -> None:
        await socket.accept()
        await socket.receive_json()  # "connected"
        start = await socket.receive_json()
        await converse(socket, start["streamSid"], settings)

    return app


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listen", required=True, help="host:port to serve on")
    parser.add_argument("--vendors", required=True, help="host:port of the stand-in vendors")
    parser.add_argument("--tuned", action="store_true")
    settings = Settings(**vars(parser.parse_args()))

    logger.remove()
    logger.add(sys.stderr, level=os.environ.get("BENCH_PIPECAT_LOG", "WARNING"))
    restrict_deepgram(share=settings.tuned)
    host, port = settings.listen.rsplit(":", 1)
    uvicorn.run(server(settings), host=host, port=int(port), log_level="warning")


if __name__ == "__main__":
    main()
