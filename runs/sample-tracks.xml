<?xml version="1.0" encoding="UTF-8"?>
<!-- A run of gold/sample-tracks.xml, made from it by adding errors; no real system wrote it. -->
<colHAREM versao="sample">
<DOC DOCID="tracks-01">
<P>A <EM ID="a1" CATEG="ORGANIZACAO" TIPO="EMPRESA" COREL="a2" TIPOREL="ocorre_em">Lusovidro</EM> tem sede na <EM ID="a2" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO" COREL="a3" TIPOREL="incluido">Marinha Grande</EM>, no distrito de <EM ID="a3" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO">Leiria</EM>, e foi a primeira de <EM ID="a4" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="PAIS">Portugal</EM> a reciclar todo o vidro.</P>
<P><EM ID="a5" CATEG="PESSOA" TIPO="INDIVIDUAL" COREL="a1" TIPOREL="vinculo_inst">Marta Quintela</EM> fundou-a <EM ID="a6" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA" TEMPO_REF="ABSOLUTO" VAL_NORM="+1994----T----E--LM-">em Março de 1994</EM>. <EM ID="a7" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA" TEMPO_REF="ENUNCIACAO" SENTIDO="POSTERIOR" VAL_DELTA="A2M0S0D0H0M0S0">Dois anos depois</EM>, <EM ID="a8" CATEG="PESSOA" TIPO="INDIVIDUAL" COREL="a5" TIPOREL="ident">Quintela</EM> já exportava.</P>
</DOC>
<DOC DOCID="tracks-02">
<P>O <EM ID="b1" CATEG="ACONTECIMENTO" TIPO="ORGANIZADO" COREL="b2" TIPOREL="ocorre_em">Festival das Marés</EM> abriu <EM ID="b3" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA" TEMPO_REF="ENUNCIACAO" SENTIDO="ANTERIOR" VAL_DELTA="A0M0S0D1H0M0S0">ontem</EM> em <EM ID="b2" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO" COREL="b4" TIPOREL="inclui">Olinda</EM>, <EM ID="b4" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO">Pernambuco</EM>, <EM ID="b5" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="HORA" VAL_NORM="+--------T1900E--LM-">às 19h30</EM>.</P>
<P><EM ID="b6" CATEG="PESSOA" TIPO="INDIVIDUAL" COREL="b7 b1" TIPOREL="autor_de participante_em">Lívia Sampaio</EM> leu <EM ID="b7" CATEG="LOCAL" TIPO="FISICO">O Mapa das Marés</EM> <EM ID="b8" CATEG="TEMPO" TIPO="DURACAO" VAL_NORM="A0M0S0D0H2M0S0">durante duas horas</EM>. O <EM ID="b9" CATEG="ACONTECIMENTO" TIPO="ORGANIZADO">Festival</EM> acaba <EM ID="b10" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA" TEMPO_REF="ENUNCIACAO" SENTIDO="POSTERIOR" VAL_DELTA="A0M0S0D7H0M0S0">daqui a uma semana</EM>.</P>
</DOC>
<DOC DOCID="tracks-03">
<P>A <EM ID="c1" CATEG="ORGANIZACAO" TIPO="INSTITUICAO" COREL="c4" TIPOREL="inclui">Universidade de Évora</EM> criou o <EM ID="c4" CATEG="ORGANIZACAO" TIPO="INSTITUICAO">Centro do Montado</EM> <EM ID="c5" CATEG="TEMPO" TIPO="TEMPO_CALEND" SUBTIPO="DATA" TEMPO_REF="ABSOLUTO" VAL_NORM="+20110615T----E--LM-">a 15 de Junho de 2011</EM>, com <EM ID="c6" CATEG="VALOR" TIPO="QUANTIDADE">900 mil</EM> euros.</P>
<P>Dirige-o <EM ID="c7" CATEG="PESSOA" TIPO="INDIVIDUAL" COREL="c4 c8" TIPOREL="vinculo_inst natural_de">Joaquim Valadas</EM>, natural de <EM ID="c8" CATEG="LOCAL" TIPO="HUMANO" SUBTIPO="DIVISAO">Mértola</EM>. See also: <EM ID="c9" CATEG="ABSTRACCAO" TIPO="DISCIPLINA">Cork Studies</EM>.</P>
</DOC>
</colHAREM>
